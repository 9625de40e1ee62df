import { CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { withUnit } from "@/components/charts/series";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { Badge } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { caseLink } from "@/lib/client/links";
import { isCatalogMetric } from "@/lib/domain/gates/limit-names";
import {
  breaches,
  type Limit,
  limitedValue,
  limitsOf,
  limitsOn,
  type MetricLimit,
} from "@/lib/domain/gates/metric-limits";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { Run } from "@/lib/domain/runs/run";
import { formatLimit } from "@/lib/util/display";

/** Under a metric's value. */
export function LimitNotes({ value, limits }: { value: number | undefined; limits: Limit[] }): ReactNode {
  return limits.map((each) => {
    const past = value !== undefined && breaches(value, each);
    return (
      <span key={each.side} className={`block font-normal text-xs ${past ? "text-bad" : "text-muted"}`}>
        {past && <CircleX size={12} strokeWidth={2.4} className="mr-1 inline align-[-2px]" aria-label="Past its" />}
        {each.side} {formatLimit(each.limit)}
      </span>
    );
  });
}

/** Every limit that the run was held to, those on metrics that it lacks included. */
export function Limits({ run }: { run: Run }): ReactNode {
  const limits = limitsOf(run);
  if (limits.length === 0) return null;
  const columns: Column<MetricLimit>[] = [
    {
      header: "Metric",
      wide: true,
      cell: ({ metric }) => {
        const { label } = metricInfo(metric);
        // A misnamed metric is shown as it was typed.
        if (limitedValue(run, metric) === null) return isCatalogMetric(metric) ? label : metric;
        return (
          <Link className="hover:text-accent hover:underline" href={caseLink(run.caseId, { metric, run: run.id })}>
            {label}
          </Link>
        );
      },
    },
    {
      header: "Value",
      numeric: true,
      cell: ({ metric }) => withUnit(limitedValue(run, metric), metricInfo(metric).unit, limitsOn(run, metric)),
    },
    {
      header: "Limit",
      numeric: true,
      cell: ({ side, metric, limit }) => `${side} ${formatLimit(limit)} ${metricInfo(metric).unit}`,
    },
    {
      header: "Status",
      bare: true,
      cell: (limit) => {
        const value = limitedValue(run, limit.metric);
        if (value === null) return <Badge tone="warn">Not measured</Badge>;
        if (!breaches(value, limit)) return <Badge tone="good">Met</Badge>;
        return (
          <Badge tone="bad" icon={CircleX}>
            {limit.side === "max" ? "Too high" : "Too low"}
          </Badge>
        );
      },
    },
  ];
  return (
    <Card flush title="Limits" className="md:col-span-2">
      <Table label="Limits" columns={columns} rows={limits} keyOf={({ side, metric }) => `${side}.${metric}`} />
    </Card>
  );
}
