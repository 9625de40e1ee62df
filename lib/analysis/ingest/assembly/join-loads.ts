import { powerDuring } from "@/lib/analysis/server-metrics/gpus";
import type { Counts, Load, LoadTiming, Power, RequestRecords, Telemetry } from "@/lib/domain/ingest/evidence";
import { type Fields, mergeFields } from "@/lib/domain/runs/fields";
import type { Metrics } from "@/lib/domain/runs/metrics";
import type { ErrorGroup } from "@/lib/domain/runs/run";
import { isPresent, known } from "@/lib/util/collections";
import { formatCount } from "@/lib/util/display";
import { baseName } from "@/lib/util/paths";
import { withCopiesFolded } from "./copies";
import type { SourcedLoad } from "./point";

export interface JoinedLoad
  extends Pick<
    Load,
    "firstUnrecordedAt" | "measures" | "incomplete" | "forcedOutputTokens" | "unreadStart" | "pools" | "meanConcurrency"
  > {
  drawsShorterLengths: boolean;
  warnings: string[];
  recordsPath: string | undefined;
  /** Whether the tool wrote its results, as it does only at the end. Records grow while it runs. */
  summarised: boolean;
  planned: number | null;
  timing: LoadTiming;
  fields: Fields;
  metrics: Metrics;
  counts: Counts | null;
  errors: ErrorGroup[];
  records: RequestRecords | undefined;
  cancels: boolean;
  aborted: boolean;
  disagreement: string | null;
  unrecorded: number | undefined;
  localStart: number | undefined;
  power: Power | undefined;
  /** Whether its concurrency was worked out from the mean. */
  inferredConcurrency?: boolean;
}

const failedOf = (counts: Counts): number | null =>
  counts.errored === null && counts.unsplit === undefined
    ? null
    : (counts.errored ?? 0) + (counts.cancelled ?? 0) + (counts.unsplit ?? 0);
const isSplit = (counts: Counts): boolean => counts.errored !== null && !counts.unsplit;

function describeCounts({ path, counts }: SourcedLoad): string {
  const parts = Object.entries({
    ok: counts?.ok,
    cancelled: counts?.cancelled,
    errored: counts?.errored,
    "failed or cancelled": counts?.unsplit,
  });
  return `${baseName(path)} has ${parts
    .filter(([, count]) => isPresent(count))
    .map(([name, count]) => `${formatCount(count)} ${name}`)
    .join(", ")}`;
}

function contradict(a: Counts, b: Counts): boolean {
  const differ = (x: number | null, y: number | null): boolean => x !== null && y !== null && x !== y;
  return (
    differ(a.ok, b.ok) || differ(failedOf(a), failedOf(b)) || (isSplit(a) && isSplit(b) && a.errored !== b.errored)
  );
}

/** Where no cancellations were asked for, a request that the client gave up on is an error. */
function withoutCancellations(load: SourcedLoad): SourcedLoad {
  const failed = load.counts && failedOf(load.counts);
  if (!load.counts || failed === null || load.tool !== "aiperf") return load;
  const { cancelled } = load.counts;
  const unasked = cancelled
    ? [
        {
          code: 499,
          type: "RequestCancellationError",
          example: "Cancelled, though no cancellation rate was set",
          count: cancelled,
          firstAt: null,
        },
      ]
    : [];
  return {
    ...load,
    counts: { ok: load.counts.ok, cancelled: 0, errored: failed },
    errors: [...(load.errors ?? []), ...unasked],
  };
}

/** Joins the sources of one load point. Each thing comes from the most precise source that has it. */
export function joinLoads(all: SourcedLoad[], telemetry: Telemetry | undefined): JoinedLoad {
  const sources = withCopiesFolded(all);
  const cancels = sources.map((load) => load.cancels).find(isPresent);
  const loads = cancels === false ? sources.map(withoutCancellations) : sources;
  // An aggregate's row is made from the tool's own files: it knows the deployment better, and the requests less well.
  const rows = loads.filter(({ source }) => source === "aggregate");
  const own = loads.filter((load) => load.counts && !rows.includes(load));
  const counted = (own.length > 0 ? own : rows).flatMap((load) => (load.counts ? [{ load, counts: load.counts }] : []));
  const chosen =
    counted.find(({ counts }) => isSplit(counts)) ?? counted.find(({ counts }) => counts.unsplit) ?? counted[0];
  const dissenter = counted.find(({ counts }) => chosen && contradict(counts, chosen.counts));
  const first = <K extends keyof Load>(key: K): Load[K] | undefined => loads.map((load) => load[key]).find(isPresent);
  const recorded = loads.find((load) => load.records);
  const fields = mergeFields(...[...rows, ...loads].map((load) => load.fields));
  const fromTool = loads.find(
    (load) => load.tool !== "manifest" && load.tool !== "harness" && Object.keys(load.metrics).length > 0,
  );
  const ofTool = (tool: string): Metrics => loads.find((load) => load.tool === tool)?.metrics ?? {};
  const printed = fromTool?.printsMore ? loads.find((load) => load.source === "console")?.metrics : {};
  const measured = { ...ofTool("harness"), ...printed, ...fromTool?.metrics, ...ofTool("manifest") };
  const power = first("power") ?? powerDuring(telemetry, Date.parse(fields.startedAt ?? ""), measured.duration);
  // With no success there is nothing to have measured, whatever zeros a tool wrote.
  const metrics = chosen?.counts.ok === 0 ? {} : { ...measured, ...(power ? { gpu_power: power.watts } : {}) };
  return {
    fields,
    metrics,
    counts: chosen?.counts ?? null,
    errors:
      (recorded && recorded !== dissenter?.load ? recorded : loads.find((load) => load.errors?.length))?.errors ?? [],
    records: recorded?.records,
    measures: recorded?.records ?? first("measures"),
    cancels: cancels ?? Boolean(chosen?.counts.cancelled),
    aborted: loads.some((load) => load.aborted),
    disagreement: chosen && dissenter ? `${describeCounts(chosen.load)}, but ${describeCounts(dissenter.load)}` : null,
    unrecorded: recorded?.unrecorded || undefined,
    firstUnrecordedAt: recorded?.firstUnrecordedAt,
    recordsPath: recorded?.path,
    drawsShorterLengths: first("drawsShorterLengths") ?? false,
    summarised: loads.some(({ source, counts }) => source !== "records" && source !== "harness" && counts),
    planned: fields.plannedRequests ?? null,
    timing: Object.assign({}, ...loads.map(({ timing }) => known(timing ?? {})).reverse()),
    localStart: first("localStart"),
    unreadStart: first("unreadStart"),
    incomplete: first("incomplete"),
    warnings: loads.flatMap(({ warnings }) => warnings ?? []),
    forcedOutputTokens: first("forcedOutputTokens"),
    pools: first("pools"),
    meanConcurrency: first("meanConcurrency"),
    power,
  };
}
