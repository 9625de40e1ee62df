import { CaseName } from "@/components/ui/case-name";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { RunBadges, TONE_TEXT, VERDICT_LOOKS, VerdictBadge } from "@/components/ui/status";
import type { Column } from "@/components/ui/table";
import { runLink, runsLink } from "@/lib/client/links";
import { countsFor } from "@/lib/domain/runs/counting";
import type { RunRow } from "@/lib/domain/runs/run";
import { formatCount, formatNumber, formatScore, formatTime } from "@/lib/util/display";

function metricColumn(header: string, unit: string, key: string): Column<RunRow> {
  return { header, unit, numeric: true, sortKey: key, cell: ({ metrics }) => formatNumber(metrics[key]) };
}

export const RUN_COLUMNS: Column<RunRow>[] = [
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
  { header: "Concurrency", sortKey: "concurrency", numeric: true, cell: ({ concurrency }) => formatCount(concurrency) },
  metricColumn("Output", "tokens/s", "output_throughput"),
  metricColumn("TTFT", "p50, ms", "ttft.p50"),
  metricColumn("TPOT", "p50, ms", "tpot.p50"),
  metricColumn("End to end", "p50, ms", "e2e.p50"),
  { header: "Accuracy", sortKey: "score", numeric: true, cell: ({ gatedScore }) => formatScore(gatedScore?.value) },
  {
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
  },
];
