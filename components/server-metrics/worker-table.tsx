"use client";

import clsx from "clsx";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Folded } from "@/components/ui/folded";
import { Card } from "@/components/ui/page";
import { type Column, Table } from "@/components/ui/table";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { formatServerValue } from "@/lib/domain/server-metrics/format-value";
import type { UnlikeWorker, WorkerMetrics } from "@/lib/domain/server-metrics/server-metrics";
import { listInWords } from "@/lib/util/text";

const HEADERS: Record<string, string> = {
  "server_waiting.mean": "Waiting",
  "server_running.mean": "Running",
  "server_kv_use.mean": "KV-cache use",
  "server_kv_use.max": "KV-cache use",
  "server_queue_time.mean": "Queue time",
  "server_prefill_time.mean": "Prefill time",
  "server_decode_time.mean": "Decode time",
  server_prefill_speed: "Prefill speed",
  server_decode_speed: "Decode speed",
  prefix_cache_hit_rate: "Cache hits",
  server_preemptions: "Preemptions",
  speculation_accept_length: "Acceptance",
  gpu_power: "Power",
  gpu_utilization: "Utilization",
};
const FIRST_ROWS = 8;

interface WorkersProps {
  noun: "Worker" | "GPU";
  workers: WorkerMetrics[];
  unlike: UnlikeWorker[];
}

function Workers({ noun, workers, unlike }: WorkersProps): ReactNode {
  const figure = (key: string): Column<WorkerMetrics> => {
    const most = Math.max(...workers.map(({ metrics }) => metrics[key] ?? 0));
    return {
      header: HEADERS[key] ?? key,
      unit: metricInfo(key).stat ?? undefined,
      sortKey: key,
      numeric: true,
      cell({ name, metrics }) {
        const apart = unlike.find(({ worker, metric }) => worker === name && metric === key);
        return (
          <span className={clsx("block min-w-14", apart && "font-semibold text-warn")} title={apart?.text}>
            {apart && <TriangleAlert size={12} className="mr-1 mb-0.5 inline" aria-label="Unlike its peers" />}
            {formatServerValue(key, metrics[key])}
            <span
              aria-hidden
              className={clsx("mt-0.5 ml-auto block h-0.5 rounded-full", apart ? "bg-warn" : "bg-accent/40")}
              style={{ width: `${most > 0 ? (3.5 * (metrics[key] ?? 0)) / most : 0}rem` }}
            />
          </span>
        );
      },
    };
  };
  const columns: Column<WorkerMetrics>[] = [
    {
      header: noun,
      cell: ({ name, role }) => (
        <>
          <span className="font-medium">{name}</span>
          {role && !name.includes(role) && <span className="text-muted text-xs"> {role}</span>}
        </>
      ),
    },
    ...Object.keys(HEADERS)
      .filter((key) => workers.some(({ metrics }) => key in metrics))
      .map(figure),
  ];
  const isApart = ({ name }: WorkerMetrics): boolean => unlike.some(({ worker }) => worker === name);
  // Those that stand apart must not be folded away.
  const rows =
    workers.length > FIRST_ROWS ? workers.toSorted((a, b) => Number(isApart(b)) - Number(isApart(a))) : workers;
  return (
    <Folded items={rows} first={Math.max(FIRST_ROWS, workers.filter(isApart).length)}>
      {(shown) => <Table label={`${noun}s`} columns={columns} rows={shown} keyOf={({ name }) => name} />}
    </Folded>
  );
}

/** Nothing for a single worker, whose numbers are the run's. */
export function WorkersCard({ title, ...table }: WorkersProps & { title: string }): ReactNode {
  const { noun, workers, unlike } = table;
  if (workers.length < 2) return null;
  const apart = workers.filter(({ name }) => unlike.some(({ worker }) => worker === name)).map(({ name }) => name);
  return (
    <Card
      flush
      className={noun === "GPU" ? "grow" : "max-w-full grow-[4]"}
      title={title}
      note={
        apart.length > 0
          ? `${listInWords(apart)} ${apart.length > 1 ? "are unlike their" : "is unlike its"} peers.`
          : "None stands apart."
      }
    >
      <Workers {...table} />
    </Card>
  );
}
