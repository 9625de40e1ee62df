import { sumBy } from "es-toolkit";
import { checkLimit } from "@/lib/domain/api/limits";
import {
  type Load,
  REQUEST_CANCELLED,
  REQUEST_ERRORED,
  REQUEST_OK,
  type RequestRecords,
} from "@/lib/domain/ingest/evidence";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import type { ErrorGroup } from "@/lib/domain/runs/run";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { asNumber, asText, parseLine } from "@/lib/formats/text/json";
import { measuresOf } from "@/lib/formats/text/request-list";
import { forEachLine } from "@/lib/formats/text/source";
import { isoTime, plausibleTime } from "@/lib/formats/text/time";
import { plural } from "@/lib/util/display";
import { baseName } from "@/lib/util/paths";
import { describeDistribution, sortedFinite } from "@/lib/util/statistics";
import { isRecord } from "@/lib/util/text";
import { errorGroup, isCancellation, MOST_ERROR_GROUPS, mergeGroups } from "./failures";
import { DISTRIBUTIONS, toMilliseconds } from "./metric-names";
import { PooledDistribution } from "./pooled-distribution";
import { USAGE_KEYS, type UsageKey, usageMetrics } from "./usage";

type Fieldset = Record<string, unknown>;

const NOTHING: Fieldset = {};
const asObject = (value: unknown): Fieldset => (isRecord(value) ? value : NOTHING);
const epochMs = (nanoseconds: unknown): number | undefined => plausibleTime((asNumber(nanoseconds) ?? 0) / 1e6);

function failureOf(error: unknown): ErrorGroup | null {
  if (!error || (isRecord(error) && Object.keys(error).length === 0)) return null;
  const details = asObject(error);
  return errorGroup(asNumber(details.code), asText(details.type), asText(details.message) ?? asText(error), 1);
}

/** Only a request that failed has `error_isl`, so such a record is no success even when its error is lost. */
function unexplainedFailure(metrics: Fieldset): ErrorGroup | null {
  return metrics.error_isl && !metrics.request_latency ? errorGroup(undefined, undefined, undefined, 1) : null;
}

class Range {
  private from = Number.POSITIVE_INFINITY;
  private to = Number.NEGATIVE_INFINITY;

  include(from: number, to: number): void {
    if (from < this.from) this.from = from;
    if (to > this.to) this.to = to;
  }

  get length(): number {
    return Math.max(0, this.to - this.from);
  }
}

class RecordTally {
  private readonly records: RequestRecords = { ...measuresOf([]), status: [], end: [] };
  private readonly values = new Map<string, number[]>();
  private readonly chunkGaps = new PooledDistribution();
  private readonly usage = new Map<UsageKey, number>();
  private readonly errors = new Map<string, ErrorGroup>();
  /** AIPerf's duration: from the first start to the last token, over successes. */
  private readonly span = new Range();
  /** From 0.12 its rates are over the whole phase, failures included. Earlier records leave this empty. */
  private readonly phase = new Range();
  private readonly sessions = new Range();
  private readonly numbers: number[] = [];

  get size(): number {
    return this.records.status.length;
  }

  /** Requests are numbered as they begin and written as they end, so a file that is cut between lines has gaps. */
  get skipped(): number {
    return Math.max(0, this.sessions.length - this.size);
  }

  /** A request with no record had begun by the time that the next one did. */
  private firstSkippedAt(): number | undefined {
    const sorted = sortedFinite(this.numbers);
    const next = sorted.find((number, at) => at > 0 && number > (sorted[at - 1] ?? 0) + 1);
    return next === undefined ? undefined : this.records.start[this.numbers.indexOf(next)];
  }

  add(metadata: Fieldset, metrics: Fieldset, failure: ErrorGroup | null, line: number): void {
    const cancelled = Boolean(metadata.was_cancelled) || (failure !== null && isCancellation(failure));
    const status = cancelled ? REQUEST_CANCELLED : failure ? REQUEST_ERRORED : REQUEST_OK;
    const own = status === REQUEST_OK ? this.addMetrics(metrics) : {};
    const stamped = epochMs(metadata.request_start_ns ?? metadata.timestamp_ns) ?? Number.NaN;
    // On a cancelled record the start is really the moment of cancellation, and the end is shifted just as far.
    const issued = cancelled ? epochMs(metadata.credit_issued_ns) : undefined;
    const start = issued ?? stamped;
    const finished = issued === undefined ? (epochMs(metadata.request_end_ns) ?? stamped) : stamped;
    const end = own.e2e === undefined ? finished : start + own.e2e;
    const { records } = this;
    this.numbers.push(asNumber(metadata.session_num) ?? Number.NaN);
    records.status.push(status);
    records.start.push(start);
    records.end.push(Math.max(start, end));
    records.e2e.push(own.e2e ?? Number.NaN);
    records.ttft.push(own.ttft ?? Number.NaN);
    records.tpot.push(own.tpot ?? Number.NaN);
    records.line.push(line);
    records.inputTokens.push(own.input_tokens ?? Number.NaN);
    records.outputTokens.push(own.output_tokens ?? Number.NaN);
    if (status === REQUEST_OK) this.span.include(start, end);
    if (metadata.phase_kind) this.phase.include(epochMs(metadata.credit_issued_ns) ?? start, finished);
    if (typeof metadata.session_num === "number") this.sessions.include(metadata.session_num, metadata.session_num + 1);
    if (status === REQUEST_ERRORED && failure) this.addError(failure, end);
  }

  private addMetrics(metrics: Fieldset): Partial<Metrics> {
    const own: Metrics = {};
    for (const [key, family] of DISTRIBUTIONS) {
      if (!metrics[key]) continue;
      const { value, unit } = asObject(metrics[key]);
      const number = asNumber(value);
      if (Array.isArray(value) && family === "chunk_latency") this.chunkGaps.add(value, toMilliseconds(family, unit));
      else if (number !== undefined && number >= 0) {
        own[family] = number * toMilliseconds(family, unit);
        const seen = this.values.get(family);
        if (seen) seen.push(own[family]);
        else this.values.set(family, [own[family]]);
      }
    }
    for (const key of USAGE_KEYS) {
      const tokens = metrics[key] ? asNumber(asObject(metrics[key]).value) : undefined;
      if (tokens !== undefined) this.usage.set(key, (this.usage.get(key) ?? 0) + tokens);
    }
    return own;
  }

  private addError(failure: ErrorGroup, at: number): void {
    const named = `${failure.code} ${failure.type}`;
    const fits = this.errors.has(named) || this.errors.size < MOST_ERROR_GROUPS - 1;
    const key = fits ? named : "other";
    const group = this.errors.get(key) ?? {
      ...failure,
      ...(fits ? {} : { code: null, type: "Other errors" }),
      count: 0,
    };
    group.count++;
    if (at < (group.firstAt ?? Number.POSITIVE_INFINITY))
      Object.assign(group, { firstAt: at, example: failure.example });
    this.errors.set(key, group);
  }

  private metrics(ok: number): Metrics {
    const metrics: Metrics = Object.assign(
      {},
      ...[...this.values].map(([family, values]) => describeDistribution(family, values)),
      this.chunkGaps.describe("chunk_latency"),
    );
    if (!(this.span.length > 0)) return metrics;
    const seconds = Math.max(this.span.length, this.phase.length) / 1000;
    const [input, output] = ["input_tokens", "output_tokens"]
      .map((family) => this.values.get(family))
      .map((values) => values && sumBy(values, (count) => count));
    Object.assign(metrics, { duration: this.span.length / 1000, request_throughput: ok / seconds });
    if (output !== undefined) metrics.output_throughput = output / seconds;
    if (output !== undefined && input !== undefined) metrics.total_throughput = (input + output) / seconds;
    return metrics;
  }

  toLoad(): Load {
    const { records } = this;
    const counted = (status: number): number => sumBy(records.status, (each) => Number(each === status));
    const began = sortedFinite(records.start)[0] ?? Number.NaN;
    const errors = [...this.errors.values()].map((group) => ({
      ...group,
      firstAt: group.firstAt === null ? null : (group.firstAt - began) / 1000,
    }));
    const ok = counted(REQUEST_OK);
    return {
      tool: "aiperf",
      source: "records",
      fields: plausibleFields({
        startedAt: isoTime(began),
        streaming: this.values.has("e2e") ? this.values.has("ttft") : undefined,
      }),
      metrics: this.metrics(ok),
      usage: usageMetrics((key) => this.usage.get(key)),
      counts: { ok, cancelled: counted(REQUEST_CANCELLED), errored: counted(REQUEST_ERRORED) },
      errors: mergeGroups(errors),
      records,
      unrecorded: this.skipped,
      firstUnrecordedAt: this.skipped > 0 ? this.firstSkippedAt() : undefined,
    };
  }
}

/** Null where a record says too little to be told from another. */
function identityOf({ x_request_id, session_num, turn_index, request_start_ns }: Fieldset): string | null {
  const id = asText(x_request_id) ?? asNumber(session_num);
  const start = asNumber(request_start_ns);
  return id === undefined || start === undefined
    ? null
    : [id, asNumber(session_num), asNumber(turn_index), start].join();
}

/** While a file grows, a line is known for a repeat only among about this many before it. */
const RECENT_RECORDS = 10_000;

export class RecordReader {
  readonly tallies = new Map<string | undefined, RecordTally>();
  readonly passedOver = { bad: 0, firstBadLine: 0, warmups: 0, repeats: 0 };
  private seen = new Set<string>();

  read(text: string, line: number): void {
    const { tallies, passedOver, seen } = this;
    const record = parseLine(text);
    if (record === undefined && passedOver.bad++ === 0) passedOver.firstBadLine = line;
    if (!isRecord(record) || !("metrics" in record || "error" in record)) return;
    const [metadata, metrics] = [asObject(record.metadata), asObject(record.metrics)];
    const identity = identityOf(metadata);
    if ((metadata.phase_kind ?? metadata.benchmark_phase ?? metadata.credit_phase) === "warmup") passedOver.warmups++;
    // Counted again, a repeated line would stand in for a request that is missing.
    else if (identity !== null && seen.has(identity)) passedOver.repeats++;
    else {
      if (identity !== null) seen.add(identity);
      const phase = asText(metadata.phase_name);
      const tally = tallies.get(phase) ?? new RecordTally();
      if (tally.size === 0) checkLimit("runs", tallies.set(phase, tally).size);
      tally.add(metadata, metrics, failureOf(record.error) ?? unexplainedFailure(metrics), line);
    }
  }

  /** For a file that still grows: the requests read since the last call, which are then forgotten. */
  takeLoads(): Load[] {
    const loads = [...this.tallies].map(([phase, tally]) => ({ ...tally.toLoad(), phase }));
    this.tallies.clear();
    if (this.seen.size > 2 * RECENT_RECORDS) this.seen = new Set([...this.seen].slice(-RECENT_RECORDS));
    return loads;
  }
}

const RECORD_METADATA =
  /"(?:request_start_ns|benchmark_phase|credit_phase|x_request_id|session_num|was_cancelled)"\s*:/;

export const aiperfRecords: DocumentFormat = {
  name: "aiperf-records",
  usualName: /^profile_export\.jsonl$/,
  detect: ({ head, path }) =>
    (/^[ \t]*\{.*"metadata"\s*:\s*\{/m.test(head.slice(0, 65_536)) &&
      RECORD_METADATA.test(head) &&
      /"(?:metrics|error)"\s*:/.test(head) &&
      !/^\s*\{\s*$/m.test(head.slice(0, 80))) ||
    (path.endsWith("profile_export.jsonl") && /"(?:metrics|error)"\s*:/.test(head)),
  async read(source) {
    const reader = new RecordReader();
    await forEachLine(source, (text, line) => reader.read(text, line));
    const { tallies } = reader;
    const { bad, firstBadLine, warmups, repeats } = reader.passedOver;
    const damage =
      bad > 0 ? `${plural(bad, "line is", "lines are")} not JSON, the first being line ${firstBadLine}` : undefined;
    if (tallies.size === 0 && warmups === 0) throw new DamagedFile(damage ?? "it has no request records");
    const repeated = `${plural(repeats, "line repeats", "lines repeat")} an earlier record in ${baseName(source.path)}. Each request is counted once.`;
    const loads =
      tallies.size > 1
        ? [...tallies].map(([phase, tally]) => ({ ...tally.toLoad(), phase }))
        : [([...tallies.values()][0] ?? new RecordTally()).toLoad()];
    return { loads, damage, warnings: repeats > 0 ? [repeated] : [] };
  },
};
