/** Each server's own counts, kept in memory. A scrape asks the database nothing, so it works while that is away. */
import fs from "node:fs/promises";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { dataPath } from "@/lib/store/data-folder";

interface Metrics {
  registry: Registry;
  requests: Counter<"method" | "route" | "status">;
  duration: Histogram<"method" | "route">;
  runs: Counter<"verdict">;
  loggedErrors: Counter;
  droppedArtifacts: Counter;
  lastBackup: Gauge;
}

const shared = globalThis as { stressboardMetrics?: Metrics; stressboardUploads?: { inFlight: number } };

function create(): Metrics {
  const registry = new Registry();
  const named = (name: string, help: string): { name: string; help: string; registers: Registry[] } => ({
    name: `stressboard_${name}`,
    help,
    registers: [registry],
  });
  new Gauge({
    ...named("uploads_in_flight", "Uploads being received or read"),
    collect() {
      this.set(shared.stressboardUploads?.inFlight ?? 0);
    },
  });
  new Gauge({
    ...named("data_folder_free_bytes", "Room left on the disk of the data folder"),
    async collect() {
      const disk = await fs.statfs(dataPath()).catch(() => null);
      this.set(disk ? disk.bavail * disk.bsize : Number.NaN);
    },
  });
  const lastBackup = new Gauge(named("last_backup_timestamp_seconds", "When this server last sent a whole backup"));
  // Absent until there is one, since 0 would read as 1970.
  lastBackup.remove();
  return {
    registry,
    lastBackup,
    requests: new Counter({
      ...named("http_requests_total", "Requests answered. Status 499 is one that the client gave up on"),
      labelNames: ["method", "route", "status"],
    }),
    duration: new Histogram({
      ...named("http_request_duration_seconds", "From a request's headers to the end of its answer"),
      labelNames: ["method", "route"],
      buckets: [0.01, 0.05, 0.2, 0.5, 2, 10, 60, 600],
    }),
    runs: new Counter({ ...named("runs_posted_total", "Runs in new uploads"), labelNames: ["verdict"] }),
    loggedErrors: new Counter(named("logged_errors_total", "Errors logged, by requests and by background work")),
    droppedArtifacts: new Counter(named("artifacts_dropped_total", "Files that retention dropped")),
  };
}

// On globalThis, because the command, the server and in development each route have their own copy of this module.
shared.stressboardMetrics ??= create();
export const metrics: Metrics = shared.stressboardMetrics;

/** The process's own metrics begin with the first scrape, since watching the event loop costs a timer. */
export function scrape(): Promise<string> {
  const { registry } = metrics;
  if (!registry.getSingleMetric("process_start_time_seconds")) collectDefaultMetrics({ register: registry });
  return registry.metrics();
}
