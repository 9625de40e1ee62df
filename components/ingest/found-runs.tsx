import { uniq } from "es-toolkit";
import { Info } from "lucide-react";
import type { ReactNode } from "react";
import { Folded } from "@/components/ui/folded";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { Notice, VerdictBadge } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { cellText, runsFound } from "@/lib/domain/ingest/runs-found";
import { caseTitle } from "@/lib/domain/runs/case-label";
import type { Dimension } from "@/lib/domain/runs/dimensions";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";

/** A stored run has a link. */
export type FoundRun = JudgedRun & { url?: string };

const FIRST_ROWS = 12;
const FITTING_COLUMNS = 8;
const FIRST_WARNINGS = 4;

const VERDICT: Column<FoundRun> = {
  header: "Verdict",
  bare: true,
  cell: ({ verdict }) => <VerdictBadge verdict={verdict} />,
};

function columnOf(dimension: Dimension, figure: boolean): Column<FoundRun> {
  const { key, label, unit, type } = dimension;
  function cell(run: FoundRun): ReactNode {
    const text = cellText(run, dimension);
    if (key === "hardware") return <HardwareName name={run.hardware} />;
    return text.length > 32 ? (
      <span className="block w-56 whitespace-normal [overflow-wrap:anywhere]">{text}</span>
    ) : (
      text
    );
  }
  return { header: label, unit: figure ? unit : undefined, sortKey: key, numeric: type === "number", cell };
}

function sourceColumn(judged: boolean, nameOf: (run: FoundRun) => string): Column<FoundRun> {
  const cell = (run: FoundRun): ReactNode => (
    <>
      {run.url ? (
        <Link className="link font-mono text-xs" href={run.url.slice(run.url.lastIndexOf("/runs/"))}>
          {nameOf(run)}
        </Link>
      ) : (
        <span className="font-mono text-muted text-xs">{nameOf(run)}</span>
      )}
      {judged && (run.verdict === "fail" || run.verdict === "invalid") && <p className="text-xs">{run.summary}</p>}
    </>
  );
  return { header: "Source", wide: true, cell };
}

/** With `partial`, the runs are of some of the files, so their verdicts could be wrong, and are left out. */
export function FoundRuns({ runs, partial }: { runs: FoundRun[]; partial?: boolean }): ReactNode {
  const { columns, more, figures, shared } = runsFound(runs);
  const tops = uniq(runs.map(({ source }) => /^[^/]*\//.exec(source ?? "")?.[0] ?? ""));
  const nameOf = (run: FoundRun): string =>
    run.source?.slice(tops.length === 1 ? tops[0]?.length : 0) ?? caseTitle(run);
  const values = [...columns.map((each) => columnOf(each, false)), ...figures.map((each) => columnOf(each, true))];
  const source = sourceColumn(!partial, nameOf);
  // It holds the reason for a failure, which must not be scrolled out of sight.
  const all = [
    ...(partial ? [] : [VERDICT]),
    ...(values.length > FITTING_COLUMNS ? [source, ...values] : [...values, source]),
  ];
  const note = (
    <>
      <ul aria-label="What all the runs share" className="flex flex-wrap gap-x-3">
        {shared.map(({ dimension, value }) => (
          <li key={dimension.key}>
            {dimension.label} <span className="font-medium text-ink">{String(value)}</span>
          </li>
        ))}
      </ul>
      {more.length > 0 && `They also differ in ${listInWords(more.map(({ label }) => label))}.`}
    </>
  );
  // A run that went wrong is never under the fold.
  const isBad = ({ verdict }: FoundRun): number => Number(!partial && (verdict === "fail" || verdict === "invalid"));
  const rows = runs.length > FIRST_ROWS ? runs.toSorted((a, b) => isBad(b) - isBad(a)) : runs;
  return (
    <Card flush title={plural(runs.length, "run")} note={note}>
      <Folded items={rows} first={FIRST_ROWS}>
        {(shown) => <Table label="Runs found" columns={all} rows={shown} keyOf={(_run, index) => String(index)} />}
      </Folded>
    </Card>
  );
}

export function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  const lines = (some: string[]): ReactNode => some.map((warning) => <p key={warning}>{warning}</p>);
  return (
    warnings.length > 0 && (
      <Notice tone="neutral" icon={Info}>
        <div className="flex flex-col gap-1">
          {lines(warnings.slice(0, FIRST_WARNINGS))}
          {warnings.length > FIRST_WARNINGS && (
            <details>
              <summary className="cursor-pointer text-muted">{warnings.length - FIRST_WARNINGS} more</summary>
              {lines(warnings.slice(FIRST_WARNINGS))}
            </details>
          )}
        </div>
      </Notice>
    )
  );
}
