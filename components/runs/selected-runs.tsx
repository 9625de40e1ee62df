"use client";

import { useMutation } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CompareButton } from "@/components/run-comparison/compare-link";
import { Button } from "@/components/ui/button";
import { ErrorLine } from "@/components/ui/form";
import { type Selection, SelectionBar } from "@/components/ui/selection";
import { send, useApi } from "@/lib/client/api";
import type { ChangedRuns, DeletedRuns } from "@/lib/domain/runs/selection";
import type { RunRows } from "@/lib/domain/runs/table";
import { VERDICT_LABELS } from "@/lib/domain/runs/verdict-labels";
import { groupBy } from "@/lib/util/collections";
import { formatBytes, formatCount, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import type { Given } from "./dimension-words";
import { EditRuns } from "./edit-runs";
import { DeleteRuns, ExcludeRuns, IncludeRuns } from "./run-changes";

function changesInWords(verb: string, { changed, verdicts }: ChangedRuns): string {
  const moves = groupBy(verdicts, ({ before, after }) => `from ${VERDICT_LABELS[before]} to ${VERDICT_LABELS[after]}`);
  const each = [...moves].map(([move, runs]) => `${formatCount(runs.length)} went ${move}`);
  return `${verb} ${plural(changed, "run")}. ${each.length > 0 ? listInWords(each, 12) : "No verdict changed"}.`;
}

function deletionInWords({ deleted, files, bytes }: DeletedRuns): string {
  const freed = files > 0 ? `, and ${plural(files, "file")} of ${formatBytes(bytes)}` : "";
  return `Deleted ${plural(deleted, "run")}${freed}.`;
}

interface SelectedRunsProps {
  selection: Selection;
  filters: Given;
  /** How many runs match the filters, once that is known. */
  matching: Pick<RunRows, "total" | "more"> | undefined;
}

function SelectAll({ selection, filters, matching: listed }: SelectedRunsProps): ReactNode {
  // A search stops counting early.
  const isCutShort = Boolean(filters.q && listed?.more);
  const counted = useApi("/run-rows", { query: { where: filters, limit: 1 }, enabled: isCutShort });
  const matching = isCutShort ? !counted.isPlaceholderData && counted.data : listed;
  const all = useMutation({ mutationFn: () => send("GET", "/run-ids", { query: { where: filters } }) });
  if (!matching || selection.ids.length >= matching.total) return null;
  if (matching.more)
    return (
      <span className="text-muted">Over {formatCount(matching.total)} match. Narrow the filter to select all.</span>
    );
  return (
    <>
      <button
        type="button"
        className="link whitespace-nowrap"
        disabled={all.isPending}
        onClick={() => all.mutate(undefined, { onSuccess: ({ ids }) => selection.set(ids, true) })}
      >
        Select all {formatCount(matching.total)}
        {Object.values(filters).some(Boolean) && " that match"}
      </button>
      <ErrorLine error={all.error} />
    </>
  );
}

/** What can be done with the ticked runs, and then what came of it. */
export function SelectedRuns(props: SelectedRunsProps): ReactNode {
  const { selection } = props;
  const { ids } = selection;
  const [outcome, setOutcome] = useState<string | null>(null);
  if (outcome && ids.length > 0) setOutcome(null);
  function done(text: string): void {
    selection.clear();
    setOutcome(text);
  }
  return (
    <>
      <SelectionBar selection={selection}>
        <SelectAll {...props} />
        <div className="flex flex-wrap gap-2 sm:ml-4 max-sm:[&>button>svg]:hidden">
          <CompareButton ids={ids} look="primary" />
          <EditRuns ids={ids} onDone={(result) => done(changesInWords("Edited", result))} />
          <ExcludeRuns ids={ids} onDone={(result) => done(changesInWords("Excluded", result))} />
          <IncludeRuns ids={ids} onDone={(result) => done(changesInWords("Included", result))} />
          <DeleteRuns ids={ids} onDone={(result) => done(deletionInWords(result))} />
        </div>
      </SelectionBar>
      {outcome && (
        <div className="sticky bottom-4 z-10 mx-auto flex items-center gap-2 rounded-lg border bg-surface py-2 pr-2 pl-3 shadow-xl print:hidden">
          <p role="status">{outcome}</p>
          <Button look="quiet" icon={X} aria-label="Dismiss" onClick={() => setOutcome(null)} />
        </div>
      )}
    </>
  );
}
