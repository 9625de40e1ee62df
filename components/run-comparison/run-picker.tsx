"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { CaseName } from "@/components/ui/case-name";
import { InputFilter, Segmented } from "@/components/ui/filters";
import { hardwareColumn } from "@/components/ui/hardware";
import { Empty, Loaded } from "@/components/ui/states";
import { VerdictBadge } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { useApi } from "@/lib/client/api";
import { runLink } from "@/lib/client/links";
import { caseLabel } from "@/lib/domain/runs/case-label";
import type { Run, RunRow } from "@/lib/domain/runs/run";
import { formatCount, formatTime } from "@/lib/util/display";

const LISTED = 10;

type Like = Pick<Run, "caseId" | "model" | "study" | "experiment" | "startedAt">;

interface Scope {
  label: string;
  filter: Partial<Record<"caseId" | "to" | "study" | "experiment" | "model", string>>;
}

/** The nearest first. */
function scopesOf(like: Like | undefined): Scope[] {
  const { caseId, startedAt, study, experiment, model } = like ?? {};
  return [
    study && { label: "Its study", filter: { study } },
    experiment && { label: "Its experiment", filter: { experiment } },
    caseId && !study && { label: "Earlier", filter: { caseId, to: startedAt } },
    caseId && { label: "Its case", filter: { caseId } },
    model && { label: "Its model", filter: { model } },
    { label: "All", filter: {} },
  ].flatMap((scope) => scope || []);
}

interface RunPickerProps {
  /** The run whose neighbours are offered first. */
  like?: Like;
  chosen: string[];
  onPick(run: RunRow): void;
}

export function RunPicker({ like, chosen, onPick }: RunPickerProps): ReactNode {
  const scopes = scopesOf(like);
  const [label, setLabel] = useState<string | null>(null);
  const [q, setQ] = useState<string | null>(null);
  const scope = scopes.find((each) => each.label === label) ?? scopes[0];
  const query = useApi("/run-rows", { query: { ...scope?.filter, q, limit: LISTED + chosen.length } });
  const columns: Column<RunRow>[] = [
    {
      header: "Run",
      wide: true,
      cell: (run) => (
        <>
          <CaseName of={run} href={runLink(run.id)} />
          <div className="text-muted text-xs">
            {[run.study ? run.source : run.build, formatTime(run.startedAt)].filter(Boolean).join(" · ")}
          </div>
        </>
      ),
    },
    hardwareColumn(({ hardware }) => hardware),
    { header: "Verdict", bare: true, cell: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
    {
      header: "Add",
      hideHeader: true,
      cell: (run) => (
        <Button
          icon={Plus}
          aria-label={`Add ${caseLabel(run)}, ${formatTime(run.startedAt)}`}
          onClick={() => onPick(run)}
        >
          Add
        </Button>
      ),
    },
  ];
  return (
    <>
      <div className="flex flex-wrap gap-2 px-4 py-3">
        {scopes.length > 1 && (
          <Segmented
            label="Runs offered"
            value={scope?.label ?? ""}
            options={scopes.map((each) => each.label)}
            onChange={setLabel}
          />
        )}
        <InputFilter label="Find a run" placeholder="Model, build, test or id…" value={q} onChange={setQ} />
      </div>
      <Loaded query={query}>
        {({ items, total, more }) => {
          const rows = items.filter(({ id }) => !chosen.includes(id));
          if (rows.length === 0) return <Empty title="No other run matches" />;
          return (
            <div>
              <Table label="Runs to add" columns={columns} rows={rows} keyOf={({ id }) => id} />
              {total > items.length && (
                <p className="border-t px-4 py-2 text-muted">
                  These are the latest of {more && "over "}
                  {formatCount(total)}. Search to find others.
                </p>
              )}
            </div>
          );
        }}
      </Loaded>
    </>
  );
}
