import type { ReactNode } from "react";
import type { DrawnRun } from "@/components/charts/drawn-run";
import { nameKindOf } from "@/components/runs/dimension-words";
import { Folded } from "@/components/ui/folded";
import { Card } from "@/components/ui/page";
import { RunBadges, VerdictBadge } from "@/components/ui/status";
import type { ComparedRun, RunDifference } from "@/lib/domain/run-comparison/run-comparison";
import { labelOfKey, valueInWords } from "@/lib/domain/run-comparison/words";
import { dimensionOf } from "@/lib/domain/runs/dimensions";
import { formatCount, formatTime } from "@/lib/util/display";
import { type RunsRow, RunsTable } from "./runs-table";

interface DifferencesProps {
  runs: (ComparedRun & DrawnRun)[];
  differences: RunDifference[];
  onReference(id: string): void;
  onRemove(id: string): void;
}

function rowOf({ key, values }: RunDifference): RunsRow {
  const dimension = dimensionOf(key);
  const texts = values.map(valueInWords);
  const label = (
    <>
      {labelOfKey(key)}{" "}
      <span className="whitespace-nowrap text-muted text-xs">{dimension && nameKindOf(dimension)}</span>
    </>
  );
  const cells = texts.map((text, at) => (
    <span
      key={at}
      title={text}
      className={`line-clamp-4 ${values[at] === null ? "text-muted" : at > 0 && text !== texts[0] ? "font-semibold" : ""}`}
    >
      {text}
    </span>
  ));
  return { key, label, cells };
}

function requestsOf({ requests: { ok, errored, unsplit = 0 } }: ComparedRun): string {
  const failed = (errored ?? 0) + unsplit;
  return ok === null ? "not counted" : `${formatCount(ok)} OK${failed > 0 ? `, ${formatCount(failed)} failed` : ""}`;
}

function factsOf(runs: ComparedRun[]): RunsRow[] {
  const row = (key: string, cellOf: (run: ComparedRun) => ReactNode): RunsRow => ({
    key,
    label: <span className="text-muted">{key}</span>,
    cells: runs.map((run) => (
      <span key={run.id} className="flex flex-wrap gap-1 text-muted">
        {cellOf(run)}
      </span>
    )),
  });
  return [
    row("Started", ({ startedAt }) => formatTime(startedAt)),
    ...(runs.some(({ requests }) => requests.ok !== null) ? [row("Requests", requestsOf)] : []),
    row("Verdict", (run) => (
      <>
        <VerdictBadge verdict={run.verdict} />
        <RunBadges run={{ ...run, regressed: false, study: null }} />
      </>
    )),
  ];
}

export function DifferencesCard({ runs, differences, onReference, onRemove }: DifferencesProps): ReactNode {
  const action = (text: string, run: DrawnRun, act: (id: string) => void): ReactNode => (
    <button
      type="button"
      aria-label={`${text}: ${run.name}`}
      className="whitespace-nowrap hover:text-accent hover:underline print:hidden"
      onClick={() => act(run.id)}
    >
      {text}
    </button>
  );
  const actionsOf = (run: DrawnRun, at: number): ReactNode => (
    <span className="flex flex-wrap gap-x-3 font-normal text-muted text-xs leading-6">
      {at === 0 ? <span className="font-medium text-ink">Reference</span> : action("Make reference", run, onReference)}
      {action("Remove", run, onRemove)}
    </span>
  );
  const table = (shown: RunDifference[]): ReactNode => (
    <RunsTable label="What differs" runs={runs} rows={[...shown.map(rowOf), ...factsOf(runs)]} actionsOf={actionsOf} />
  );
  return (
    <Card
      flush
      title="What differs"
      note={
        differences.length === 0 &&
        "Nothing that was recorded: these runs have the same fields, settings and environment."
      }
    >
      {differences.length === 0 ? (
        table([])
      ) : (
        <Folded items={differences} first={differences.length > 14 ? 10 : 14}>
          {table}
        </Folded>
      )}
    </Card>
  );
}
