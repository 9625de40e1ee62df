/** Joins what a run's files say of its server. Each family of metrics comes whole from the best source that has it. */
import { maxBy, omit, partition, sumBy, uniq } from "es-toolkit";
import type { NamedLog } from "@/lib/analysis/failures/events";
import type { FollowedLoad } from "@/lib/analysis/ingest/assembly/follow-load";
import type { Point } from "@/lib/analysis/ingest/assembly/point";
import type { Timeslice } from "@/lib/domain/ingest/evidence";
import { type Metrics, metricInfo } from "@/lib/domain/runs/metrics";
import type { Observation } from "@/lib/domain/runs/run";
import type { MedianQueue, Series } from "@/lib/domain/server-metrics/series";
import type { MetricSource, ServerMetrics, WorkerMetrics } from "@/lib/domain/server-metrics/server-metrics";
import { groupBy, isPresent } from "@/lib/util/collections";
import { formatCount } from "@/lib/util/display";
import { baseName } from "@/lib/util/paths";
import { sortedFinite } from "@/lib/util/statistics";
import { measureGpus } from "./gpus";
import { chooseLogs } from "./logs";
import { estimate, measure } from "./measure";
import { rawMetrics } from "./raw";
import { chooseExport, chooseScrapes, type ExportFile, type LoadSpan, placed } from "./sources";
import { unlikeWorkers } from "./unlike";
import { type Span, windowed } from "./window";
import { firstOf, isFrontends, type Worker, workersOf } from "./workers";

/** For the timeline, in epoch milliseconds. Logs are left to it, since it places them itself. */
export interface ServerCourses {
  engines: Worker[];
  frontends: Worker[];
  gpus: Series[];
  span: Span | null;
  slices: Timeslice[];
  /** Workers and GPUs that must be drawn where not all can be. */
  notable: string[];
}

export interface ServerEvidence {
  /** Null where the files say nothing of the server. */
  stored: ServerMetrics | null;
  metrics: Metrics;
  medianQueue: MedianQueue | undefined;
  courses: ServerCourses;
  observations: Observation[];
}

const MOST_NAMED = 3;
/** Each is held against all the others. */
const MOST_WORKERS = 1024;
const WORKER_STAT = /^[^.]+(?:\.(?:mean|p50|p99|max))?$/;

type Followed = Pick<FollowedLoad, "load" | "course">;

function spanOfLoad({ load, course }: Followed): LoadSpan | null {
  const { from, localStart, lastSuccess, elapsedSeconds } = course;
  const seconds = Math.max(lastSuccess ?? 0, elapsedSeconds ?? 0);
  const to = Math.max(sortedFinite(load.records?.end ?? []).at(-1) ?? 0, (from ?? 0) + seconds * 1000);
  return from !== null && to > from ? { from, to, localStart, zoneless: !load.records } : null;
}

interface Measured extends Omit<MetricSource, "families"> {
  metrics: Metrics;
}

function sidesOfServer(series: Series[]): Record<"engines" | "frontends", Worker[]> {
  const all = workersOf(series);
  const only = (frontend: boolean): Worker[] =>
    all
      .map((worker) => ({
        ...worker,
        signals: new Map([...worker.signals].filter(([, [first]]) => first && isFrontends(first) === frontend)),
      }))
      .filter(({ signals }) => signals.size > 0);
  return { engines: only(false), frontends: only(true) };
}

function firstOfEachFamily(ranked: Measured[]): { metrics: Metrics; sources: MetricSource[] } {
  const metrics: Metrics = {};
  const giving = new Map<string, Measured>();
  for (const source of ranked)
    for (const [key, value] of Object.entries(source.metrics)) {
      const { family } = metricInfo(key);
      if (giving.set(family, giving.get(family) ?? source).get(family) === source) metrics[key] = value;
    }
  const sources = [...groupBy(giving, ([, { kind }]) => kind)].map(([kind, given]) => ({
    kind,
    files: uniq(given.flatMap(([, { files }]) => files)),
    families: given.map(([family]) => family),
  }));
  return { metrics, sources };
}

function ofEachWorker(workers: Worker[]): WorkerMetrics[] {
  // A running figure cannot be held against what counters give.
  const counted = Object.keys(measure(workers));
  return workers
    .map((worker) => ({
      name: worker.name,
      role: worker.role,
      metrics: Object.fromEntries(
        Object.entries<number>({ ...omit(estimate([worker]), counted), ...measure([worker], workers) }).filter(
          ([key]) => WORKER_STAT.test(key),
        ),
      ),
    }))
    .filter(({ metrics }) => Object.keys(metrics).length > 0);
}

function medianQueueOf(workers: WorkerMetrics[]): MedianQueue | undefined {
  const [running, waiting] = ["server_running.p50", "server_waiting.p50"].map((key) =>
    workers.map(({ metrics }) => metrics[key]).filter(isPresent),
  );
  const total = (values: number[]): number => sumBy(values, (value) => value);
  return running?.length && waiting?.length ? { running: total(running), waiting: total(waiting) } : undefined;
}

/** vLLM looks a waiting request up in its cache at every step, and counts each look. */
function recountNote(workers: Worker[]): string[] {
  const [queries = 0, prompts = 0] = ["vllm:prefix_cache_queries", "vllm:prompt_tokens"].map((name) =>
    sumBy(
      workers.flatMap((worker) => firstOf(worker, [name])),
      ({ totals }) => totals?.total ?? 0,
    ),
  );
  return prompts > 0 && queries > 2 * prompts
    ? [
        `vLLM looked up ${formatCount(queries / prompts)} times as many tokens as the prompts had, so its hit rate mostly describes requests that waited.`,
      ]
    : [];
}

function observationsOf({ unlike }: Pick<ServerMetrics, "unlike">): Observation[] {
  const named = [...groupBy(unlike, ({ worker }) => worker)];
  const texts = named.slice(0, MOST_NAMED).map(([worker, [first]]) => `${worker} is unlike its peers. ${first?.text}`);
  const more = named.length > MOST_NAMED ? [`So are ${named.length - MOST_NAMED} more workers or GPUs.`] : [];
  return [...texts, ...more].map((text) => ({ kind: "unlike-worker", text, from: 0, to: null }));
}

function gpuSeries(
  point: Point,
  load: LoadSpan | null,
): { files: string[]; series: Series[]; courses: Series[]; span: Span | null } {
  const told = point.files.flatMap(({ name, evidence: { telemetry } }) => {
    const sharing = point.notOwn?.get(name);
    if (!telemetry || sharing === "another's") return [];
    const span = placed(load, telemetry.series, sharing === "shared");
    const summarised = sharing ? [] : telemetry.series.filter(({ totals }) => totals);
    return [{ name, span, series: span ? windowed(telemetry.series, span) : summarised }];
  });
  const timed = told.find(({ span }) => span);
  // The summary's means are the ones that `gpu_power` adds up.
  const best = maxBy(
    told.filter(({ series }) => series.length > 0),
    ({ span }) => Number(!span),
  );
  return {
    files: best ? [best.name] : [],
    series: best?.series ?? [],
    courses: timed?.series ?? [],
    span: timed?.span ?? null,
  };
}

/** The JSON's are preferred, since the CSV's are rounded. */
function slicesOf({ files, notOwn }: Point): Timeslice[] {
  const own = files.filter(({ name, evidence }) => evidence.slices && !notOwn?.has(name));
  return (own.find(({ name }) => name.endsWith(".json")) ?? own[0])?.evidence.slices ?? [];
}

function exportsOf(point: Point, phase: string | undefined): ExportFile[] {
  return (point.line ? [] : point.files).flatMap(({ name, evidence: { server } }) => {
    const sharing = point.notOwn?.get(name);
    // A file that names no phase pools them all.
    const shared = sharing === "shared" || (phase !== undefined && server?.trimmed === true && !server.phase);
    return server && sharing !== "another's" ? [{ ...server, path: name, shared }] : [];
  });
}

export function serverEvidence(point: Point, followed: Followed, logs: NamedLog[]): ServerEvidence {
  const load = spanOfLoad(followed);
  const phase = point.loads.map((each) => each.phase).find(isPresent);
  const files = exportsOf(point, phase);
  const scraped = [
    chooseExport(files, load, { folder: point.folder, phase, pools: Boolean(followed.load.pools) }),
    chooseScrapes(files, load),
  ].filter(isPresent);
  const [chosen, tooLarge] = partition(
    [...scraped, chooseLogs(logs, load, ({ file }) => !point.notOwn?.has(file))]
      .filter(isPresent)
      .map((source) => ({ ...source, ...sidesOfServer(source.series) })),
    ({ engines, frontends }) => engines.length + frontends.length <= MOST_WORKERS,
  );
  const [logged, exported] = partition(chosen, ({ kind }) => kind === "logs");
  const counted = ({ kind, files, engines }: (typeof chosen)[number]): Measured => ({
    kind,
    files,
    metrics: measure(engines),
  });
  const gpu = gpuSeries(point, load);
  const { gpus, metrics: gpuMetrics } = measureGpus(gpu.series);
  const { metrics, sources } = firstOfEachFamily([
    ...exported.map(counted),
    ...point.loads.map(({ path, usage = {} }): Measured => ({ kind: "usage", files: [path], metrics: usage })),
    ...logged.map(counted),
    ...exported.map(({ files, frontends }): Measured => ({ kind: "frontend", files, metrics: measure(frontends) })),
    ...chosen.map(({ kind, files, engines }) => ({ kind, files, metrics: estimate(engines) })),
    { kind: "telemetry", files: gpu.files, metrics: gpuMetrics },
  ]);
  const byWorker = chosen
    .map(({ kind, engines }) => ({ kind, workers: ofEachWorker(engines) }))
    .find(({ workers }) => workers.length > 0);
  const workers = byWorker?.workers ?? [];
  const unlike = [...unlikeWorkers(workers), ...(gpus.length > 2 ? unlikeWorkers(gpus) : [])];
  const listed = new Set(scraped[0]?.series.map(({ name }) => name));
  const all = scraped.flatMap(({ series }, at) => (at === 0 ? series : series.filter(({ name }) => !listed.has(name))));
  const unused = scraped.length === 0 ? files.find(({ shared }) => shared) : undefined;
  const notes = [
    ...chosen.flatMap(({ kind, notes }, at) => (at === 0 || sources.some((used) => used.kind === kind) ? notes : [])),
    ...tooLarge.map(
      ({ files }) => `${baseName(files[0] ?? "")} has over ${formatCount(MOST_WORKERS)} workers, and was not used.`,
    ),
    ...recountNote(exported[0]?.engines ?? []),
    ...(sources.some(({ kind, families }) => kind === "frontend" && families.includes("server_waiting"))
      ? [
          "Only Dynamo's frontend was scraped. It counts a request as waiting until its first token, so prefill is included, and as running all the while.",
        ]
      : []),
    ...(unused ? [`${baseName(unused.path)} covers several loads, and nothing tells which part is this one's.`] : []),
  ];
  const timed = exported.find(({ courses }) => courses.length > 0);
  const isEmpty = sources.length + gpus.length + all.length + notes.length === 0;
  return {
    stored: isEmpty ? null : { sources, notes, workers, gpus, unlike, ...rawMetrics(all) },
    metrics,
    medianQueue: byWorker?.kind === "logs" ? undefined : medianQueueOf(workers),
    courses: {
      ...sidesOfServer(timed?.courses ?? []),
      gpus: gpu.courses,
      span: timed?.span ?? gpu.span,
      slices: slicesOf(point),
      notable: unlike.map(({ worker }) => worker),
    },
    observations: observationsOf({ unlike }),
  };
}
