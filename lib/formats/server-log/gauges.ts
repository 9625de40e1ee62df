import type { GaugeSample } from "@/lib/domain/ingest/evidence";

/** One of the lines in which an engine reports on itself. */
export interface Gauge extends Omit<GaugeSample, "time"> {
  /** Whether it processed any token, of a prompt or of an answer. */
  working: boolean;
  running: number | null;
  /** vLLM's number for it, where several share a log. */
  engine: string;
  /** TensorRT-LLM's requests in this iteration. */
  scheduled?: number;
}

const ITERATION = /num_scheduled_requests(?: =|:) (\d+)(?:.*?kv_cache_util = (\d+(?:\.\d+)?))?/;
const MOST_SAMPLES = 2000;

export const number = (pattern: RegExp, text: string): number | null => {
  const digits = pattern.exec(text)?.[1];
  return digits === undefined ? null : Number(digits);
};

function vllmGauge(text: string): Gauge {
  // vLLM alone prints a percentage.
  const percent = number(/KV cache usage: (\d+(?:\.\d+)?)%/, text);
  const generating = !text.includes("generation throughput: 0.0 ");
  return {
    kvCacheUse: percent === null ? null : percent / 100,
    queued: number(/(?:Waiting|Pending): (\d+) reqs/, text),
    generating,
    working: generating || Boolean(number(/prompt throughput: (\d+(?:\.\d+)?)/, text)),
    running: number(/Running: (\d+) reqs/, text),
    engine: /Engine (\d+): /.exec(text)?.[1] ?? "",
  };
}

/** A line of statistics as TensorRT-LLM, vLLM or SGLang print it, or null for any other line. */
export function readGauge(text: string): Gauge | null {
  const iteration = ITERATION.exec(text);
  if (iteration) {
    const kvCacheUse = iteration[2] === undefined ? null : Number(iteration[2]);
    const working = iteration[1] !== "0";
    return {
      kvCacheUse,
      queued: null,
      generating: working,
      working,
      running: null,
      engine: "",
      scheduled: Number(iteration[1]),
    };
  }
  if (text.includes("U KV cache usage")) return vllmGauge(text);
  if (!text.includes("token usage: ")) return null;
  const decoding = text.includes("Decode batch");
  const stuck = decoding && text.includes("(token/s): 0.00,");
  return {
    kvCacheUse: number(/token usage: (\d+(?:\.\d+)?)/, text),
    queued: number(/#queue-req: (\d+)/, text),
    generating: decoding && !stuck,
    working: !stuck,
    running: stuck ? number(/#running-req: (\d+)/, text) : null,
    engine: "",
  };
}

const greater = (a: number | null, b: number | null): number | null =>
  a === null || b === null ? (a ?? b) : Math.max(a, b);

/** Keeps the peak of each stretch of time, and doubles the stretch whenever there are too many. */
export class GaugeSeries {
  private peaks = new Map<number, GaugeSample>();
  private width = 1000;

  add(sample: GaugeSample): void {
    const slot = Math.floor(sample.time / this.width);
    const peak = this.peaks.get(slot);
    if (peak) {
      peak.kvCacheUse = greater(peak.kvCacheUse, sample.kvCacheUse);
      peak.queued = greater(peak.queued, sample.queued);
      peak.generating ||= sample.generating;
    } else this.peaks.set(slot, sample);
    if (this.peaks.size <= MOST_SAMPLES) return;
    const samples = this.samples();
    [this.peaks, this.width] = [new Map(), this.width * 2];
    for (const each of samples) this.add(each);
  }

  samples(): GaugeSample[] {
    return [...this.peaks.values()].sort((a, b) => a.time - b.time);
  }
}
