"use client";

import type { ReactNode } from "react";
import { FilterBar, Select } from "@/components/ui/filters";
import { cleared, useFilters } from "@/lib/client/filters";
import type { Changes, ComparedRun } from "@/lib/domain/run-comparison/run-comparison";

/** Clears the place in the list of changed answers, which means nothing for another pair. */
export const OF_ANOTHER_PAIR = cleared(["task", "change", "question"]);

interface OnePairProps {
  /** What is asked of the chosen run. */
  label: string;
  runs: ComparedRun[];
  /** Only a run that has one of these, as the reference does, is offered. The first that is worse in one is chosen. */
  rows: Changes[];
  children(base: ComparedRun, head: ComparedRun): ReactNode;
}

/** For what is said of two runs: the reference, and a choice of the others. */
export function OnePair({ label, runs, rows, children }: OnePairProps): ReactNode {
  const [state, set] = useFilters(["head"]);
  const [base] = runs;
  const offered = runs.filter((_, at) => at > 0 && rows.some(({ changes }) => changes[at] !== null));
  const worse = runs.find((_, at) => rows.some(({ statuses }) => statuses[at] === "worse"));
  const head = [state.head, worse?.id].flatMap((id) => offered.filter((run) => run.id === id))[0] ?? offered[0];
  if (!base || !head) return null;
  return (
    // Where there is nothing to say, there is nothing to choose.
    <div className="hidden flex-col gap-2 has-[section]:flex">
      <FilterBar hidden={offered.length < 2}>
        <Select
          required
          label={label}
          value={head.id}
          options={offered.map(({ id, name }) => ({ value: id, label: name }))}
          onChange={(id) => set({ ...OF_ANOTHER_PAIR, head: id })}
        />
      </FilterBar>
      {children(base, head)}
    </div>
  );
}
