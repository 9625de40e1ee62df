import type { ReactNode } from "react";
import { PointStatusBadge } from "@/components/regressions/badges";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { type Column, Table } from "@/components/ui/table";
import { caseLink } from "@/lib/client/links";
import { limitsOn } from "@/lib/domain/gates/metric-limits";
import type { Judgement } from "@/lib/domain/regressions/judgement";
import { countsFor } from "@/lib/domain/runs/counting";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { Run } from "@/lib/domain/runs/run";
import { formatChange, formatCount, formatPercent, formatUnder } from "@/lib/util/display";

export function AgainstHistory({ run }: { run: Run }): ReactNode {
  const judged = run.judgements.filter(({ status }) => status !== "unjudged");
  if (run.judgements.length === 0 || run.study || run.bisect) return null;
  if (judged.length === 0)
    return (
      <Card title="Against its history">
        <p className="text-muted">{run.judgements[0]?.explanation}</p>
      </Card>
    );
  const columns: Column<Judgement>[] = [
    {
      header: "Metric",
      wide: true,
      cell: ({ metric, explanation }) => (
        <>
          <Link
            title={explanation}
            className="hover:text-accent hover:underline"
            href={caseLink(run.caseId, { metric, run: run.id })}
          >
            {metricInfo(metric).label}
          </Link>{" "}
          <span className="text-muted text-xs">{metricInfo(metric).unit}</span>
        </>
      ),
    },
    {
      header: "Value",
      numeric: true,
      cell: ({ metric, value }) => formatUnder(metricInfo(metric).unit, value, limitsOn(run, metric)),
    },
    {
      header: "Reference",
      numeric: true,
      cell: ({ metric, reference }) => formatUnder(metricInfo(metric).unit, reference, limitsOn(run, metric)),
    },
    { header: "Change", numeric: true, cell: ({ change }) => formatChange(change) },
    { header: "Noise limit", numeric: true, cell: ({ limit }) => formatPercent(limit) },
    { header: "Earlier runs", numeric: true, cell: ({ basis }) => formatCount(basis) },
    { header: "Status", bare: true, cell: ({ status }) => <PointStatusBadge status={status} run={run} /> },
  ];
  return (
    <Card
      flush
      title="Against its history"
      note={
        !countsFor("numbers", run)
          ? "This run did not pass: its numbers are of the requests that finished, and count toward no reference."
          : "A change for the worse beyond the case's own noise limit is a regression."
      }
    >
      <Table label="Against its history" columns={columns} rows={judged} keyOf={({ metric }) => metric} />
    </Card>
  );
}
