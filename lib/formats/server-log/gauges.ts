import type { GaugeSample } from "@/lib/domain/evidence";

const ITERATION = /num_scheduled_requests(?: =|:) (\d+)(?:.*?kv_cache_util = (\d+(?:\.\d+)?))?/;
const MOST_SAMPLES = 2000;

const number = (pattern: RegExp, text: string): number | null => {
  const digits = pattern.exec(text)?.[1];
  return digits === undefined ? null : Number(digits);
};

/** KV-cache use and queue depth as TensorRT-LLM, vLLM or SGLang print them, or null for any other line. */
export function readGauge(text: string): (Omit<GaugeSample, "time"> & { working: boolean }) | null {
  const iteration = ITERATION.exec(text);
  if (iteration) {
    const kvCacheUse = iteration[2] === undefined ? null : Number(iteration[2]);
    return { kvCacheUse, queued: null, working: iteration[1] !== "0" };
  }
  if (text.includes("GPU KV cache usage")) {
    // vLLM alone prints a percentage.
    const percent = number(/GPU KV cache usage: (\d+(?:\.\d+)?)%/, text);
    return {
      kvCacheUse: percent === null ? null : percent / 100,
      queued: number(/(?:Waiting|Pending): (\d+) reqs/, text),
      working: !text.includes("generation throughput: 0.0 "),
    };
  }
  return text.includes("token usage: ")
    ? {
        kvCacheUse: number(/token usage: (\d+(?:\.\d+)?)/, text),
        queued: number(/#queue-req: (\d+)/, text),
        working: true,
      }
    : null;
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
