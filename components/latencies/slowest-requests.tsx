import { orderBy } from "es-toolkit";
import type { ReactNode } from "react";
import { RunMarker } from "@/components/charts/drawn-run";
import { Link } from "@/components/ui/link";
import { type Column, Table } from "@/components/ui/table";
import type { SampledRequest } from "@/lib/domain/latencies/latencies";
import { REQUEST_LATENCIES, SLOWEST } from "@/lib/domain/latencies/requests";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { DASH, formatCount, formatDuration, formatMeasure } from "@/lib/util/display";
import { type Recorded, type RequestChartProps, recordLink, requestName } from "./request-charts";

type Row = SampledRequest & { of: Recorded };

const RUN_COLUMN: Column<Row> = {
  header: "Run",
  cell: ({ of: { run } }) => (
    <span className="flex items-center gap-1.5">
      <RunMarker run={run} />
      <span className="max-w-64 truncate">{run.name}</span>
    </span>
  ),
};

/** A run's ten slowest. Of several runs, each has its share of the ten rows. */
export function SlowestRequests({ latency, all }: Omit<RequestChartProps, "subject">): ReactNode {
  const rows = all.flatMap((of): Row[] =>
    orderBy(
      of.requests.filter((request) => request[latency] !== null),
      [latency],
      ["desc"],
    )
      .slice(0, Math.max(1, Math.floor(SLOWEST / all.length)))
      .map((request) => ({ ...request, of })),
  );
  const figure = (key: keyof SampledRequest, header: string, format: (value: number) => string): Column<Row>[] => {
    const cell = (row: Row): ReactNode =>
      row[key] === null ? DASH : <span className={key === latency ? "font-semibold" : ""}>{format(row[key])}</span>;
    return rows.some((row) => row[key] !== null) ? [{ header, numeric: true, cell }] : [];
  };
  const columns: Column<Row>[] = [
    ...(all.length > 1 ? [RUN_COLUMN] : []),
    {
      header: "Request",
      cell(row) {
        const href = recordLink(row.of, row);
        return href ? (
          <Link className="link" href={href}>
            {requestName(row)}
          </Link>
        ) : (
          requestName(row)
        );
      },
    },
    ...REQUEST_LATENCIES.flatMap((name) => figure(name, metricInfo(name).label, (ms) => formatMeasure(ms, "ms"))),
    ...figure("inputTokens", "Input tokens", formatCount),
    ...figure("outputTokens", "Output tokens", formatCount),
    ...figure("sentAt", "Sent at", formatDuration),
  ];
  return (
    <div className="border-t">
      <h3 className="px-4 pt-3 font-medium text-xs">
        Slowest requests{" "}
        <span className="font-normal text-muted">
          {all.length > 1 && "of each run, "}by {metricInfo(latency).label}
        </span>
      </h3>
      <Table
        label="Slowest requests"
        columns={columns}
        rows={rows}
        keyOf={({ of, position }) => `${of.run.id} ${position}`}
      />
    </div>
  );
}
