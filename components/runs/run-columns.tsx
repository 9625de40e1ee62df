import { uniqBy } from "es-toolkit";
import { CaseName } from "@/components/ui/case-name";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { RunBadges, TONE_TEXT, VERDICT_LOOKS, VerdictBadge } from "@/components/ui/status";
import type { Column } from "@/components/ui/table";
import { runLink, runsLink } from "@/lib/client/links";
import { countsFor } from "@/lib/domain/runs/counting";
import { type Dimension, dimensionsIn, type Value, valueIn } from "@/lib/domain/runs/dimensions";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { RunRows } from "@/lib/domain/runs/table";
import { DASH, formatTime } from "@/lib/util/display";
import { formatValue, nameKindOf } from "./dimension-words";
import type { RunsAddress } from "./runs-address";

type Row = RunRows["items"][number];

const SHORT_HEADERS: Partial<Record<string, string>> = { output_throughput: "Output", e2e: "End to end" };

export function dimensionColumn<Of>(
  dimension: Dimension,
  read: (row: Of) => Value | undefined,
  unset = DASH,
): Column<Of> {
  const { key, label, unit, type, path } = dimension;
  const metric = path[0] === "metrics" ? metricInfo(path[1] ?? "") : null;
  return {
    header: metric ? (SHORT_HEADERS[metric.family] ?? metricInfo(metric.family).label) : label,
    unit: nameKindOf(dimension) ?? [metric?.stat, unit].filter(Boolean).join(", "),
    numeric: type === "number",
    sortKey: key,
    cell(row) {
      const value = read(row) ?? null;
      if (value === null) return unset === DASH ? DASH : <span className="text-muted">{unset}</span>;
      const text = formatValue(dimension, value);
      return type === "number" ? (
        text
      ) : (
        <div className="w-max max-w-72 whitespace-normal [overflow-wrap:anywhere]">{text}</div>
      );
    },
  };
}

const FIRST: Column<Row>[] = [
  { header: "Verdict", bare: true, sortKey: "verdict", cell: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
  {
    header: "Case",
    sortKey: "model",
    wide: true,
    cell: (run) => (
      <>
        <CaseName of={run} withoutConcurrency href={runLink(run.id)}>
          <RunBadges run={run} />
        </CaseName>
        {!countsFor("numbers", run) && (
          <p className={`line-clamp-2 text-xs ${TONE_TEXT[VERDICT_LOOKS[run.verdict].tone]}`}>{run.summary}</p>
        )}
      </>
    ),
  },
  { header: "Hardware", bare: true, sortKey: "hardware", cell: ({ hardware }) => <HardwareName name={hardware} /> },
];

const LAST: Column<Row> = {
  header: "Build and start",
  sortKey: "startedAt",
  cell: ({ build, branch, startedAt }) => (
    <>
      {build ? (
        <Link href={runsLink({ build })} className="block max-w-44 truncate hover:text-accent hover:underline">
          {build}
        </Link>
      ) : (
        <span className="text-muted">No build</span>
      )}
      <div className="text-muted text-xs">{formatTime(startedAt)}</div>
      {branch !== "main" && <div className="max-w-44 truncate text-muted text-xs">on {branch}</div>}
    </>
  ),
};

export const hasOwnColumn = (key: string): boolean => [...FIRST, LAST].some(({ sortKey }) => sortKey === key);

/** What the list is sorted by is always shown. */
export function shownColumns({ columns, sort, by }: RunsAddress): Dimension[] {
  const sorted = by.length > 0 ? [] : dimensionsIn(sort);
  return uniqBy([...columns, ...sorted], ({ key }) => key).filter(({ key }) => !hasOwnColumn(key));
}

export function runColumns(chosen: Dimension[]): Column<Row>[] {
  return [
    ...FIRST,
    ...chosen.map((each) => dimensionColumn<Row>(each, (row) => row.values[each.key] ?? valueIn(row, each))),
    LAST,
  ];
}
