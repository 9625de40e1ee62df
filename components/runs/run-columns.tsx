import clsx from "clsx";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { RunBadges, TONE_TEXT, VERDICT_LOOKS, VerdictBadge } from "@/components/ui/status";
import type { Column } from "@/components/ui/table";
import { runLink, runsLink } from "@/lib/client/links";
import { caseLabel, caseTitle } from "@/lib/domain/runs/case-label";
import { countsFor } from "@/lib/domain/runs/counting";
import { type Dimension, type Value, valueIn } from "@/lib/domain/runs/dimensions";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { RunRows } from "@/lib/domain/runs/table";
import { shortTestName } from "@/lib/domain/runs/test-name";
import { DASH, formatTime } from "@/lib/util/display";
import { formatValue, nameKindOf } from "./dimension-words";

type Row = RunRows["items"][number];

const SHORT_HEADERS: Partial<Record<string, string>> = { output_throughput: "Output", e2e: "End to end" };
const LINK = "block truncate hover:text-accent hover:underline";

/** Images, paths and tests differ at their ends, so it is their start that gives way. */
function shortened(key: string, text: string): string {
  if (key === "test") return shortTestName(text);
  return (key === "image" || key === "source") && text.length > 28 ? `…${text.slice(-27)}` : text;
}

export function dimensionColumn<Of>(
  dimension: Dimension,
  read: (row: Of) => Value | undefined,
  unset = DASH,
): Column<Of> {
  const { key, label, unit, type, path } = dimension;
  const metric = path[0] === "metrics" ? metricInfo(path[1] ?? "") : null;
  return {
    header: metric ? (SHORT_HEADERS[metric.family] ?? metricInfo(metric.family).label) : label,
    unit: nameKindOf(dimension) ?? [metric?.stat, unit !== "fraction" && unit].filter(Boolean).join(", "),
    numeric: type === "number",
    sortKey: key,
    cell(row) {
      const value = read(row) ?? null;
      if (value === null) return unset === DASH ? DASH : <span className="text-muted">{unset}</span>;
      const text = formatValue(dimension, value);
      return type === "number" ? (
        text
      ) : (
        <div className="max-w-60 truncate" title={text}>
          {shortened(key, text)}
        </div>
      );
    },
  };
}

const OWN_CELLS: Partial<Record<string, Column<Row>["cell"]>> = {
  hardware: ({ hardware }) => <HardwareName name={hardware} />,
  build: ({ build }) =>
    build ? (
      <Link href={runsLink({ build })} title={build} className={clsx(LINK, "max-w-44")}>
        {build}
      </Link>
    ) : (
      DASH
    ),
  summary: (run) => (
    <div
      title={run.summary}
      className={clsx(
        "max-w-md truncate",
        TONE_TEXT[countsFor("numbers", run) ? "neutral" : VERDICT_LOOKS[run.verdict].tone],
      )}
    >
      {run.summary}
    </div>
  ),
};

/** In a list of one study, a badge on every row would say nothing. */
export function runColumns(chosen: Dimension[], ofOneStudy: boolean): Column<Row>[] {
  return [
    {
      header: "Verdict",
      sortKey: "verdict",
      cell: ({ verdict, summary }) => (
        <span className="flex" title={summary}>
          <VerdictBadge verdict={verdict} />
        </span>
      ),
    },
    {
      header: "Model",
      sortKey: "model",
      cell: (run) => (
        <div className="flex items-center gap-1.5">
          <Link href={runLink(run.id)} title={caseLabel(run)} className={clsx(LINK, "max-w-64 font-medium")}>
            {caseTitle(run)}
          </Link>
          <RunBadges run={ofOneStudy ? { ...run, study: null } : run} />
        </div>
      ),
    },
    ...chosen.map((each) => {
      const column = dimensionColumn<Row>(each, (row) => row.values[each.key] ?? valueIn(row, each));
      return { ...column, cell: OWN_CELLS[each.key] ?? column.cell };
    }),
    {
      header: "Started",
      unit: "UTC",
      sortKey: "startedAt",
      cell: ({ startedAt }) => (
        <span className="text-muted tabular-nums">{formatTime(startedAt).replace(" UTC", "")}</span>
      ),
    },
  ];
}
