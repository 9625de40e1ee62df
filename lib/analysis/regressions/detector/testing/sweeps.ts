/** Seeded synthetic nightlies of one sweep. */
import { range } from "es-toolkit";
import { DAY_MS } from "@/lib/util/display";
import type { Line } from "./replay";
import { noisy } from "./runs";

export interface Sweep {
  seed?: number;
  nights: number;
  cases?: number;
  /** Each run's own, in throughput. TTFT has three times as much. */
  noise?: number;
  /** What all the runs of a night share. */
  nightlyNoise?: number;
  speed?(night: number, load: number): number;
  ttft?(night: number, load: number): number;
}

export const nightAt = (night: number): string => new Date(Date.UTC(2026, 0, 1, 2) + night * DAY_MS).toISOString();

export function sweepLines({ seed = 1, nights, cases = 8, noise = 0.01, nightlyNoise = 0, ...more }: Sweep): Line[] {
  const draw = noisy(seed);
  const jitter = (spread: number): number => draw(1, 1, spread)[0] ?? 1;
  return range(nights).flatMap((night) => {
    const shared = jitter(nightlyNoise);
    return range(cases).map((load) => {
      const speed = shared * jitter(noise) * (more.speed?.(night, load) ?? 1);
      const ttft = 100 * jitter(3 * noise) * (more.ttft?.(night, load) ?? 1);
      const metrics = { total_throughput: 1000 * (load + 1) * speed, "tpot.p50": 20 / speed, "ttft.p50": ttft };
      const fields = { model: "synthetic", hardware: "B200", kind: "perf", isl: 1024, osl: 1024 };
      return { ...fields, concurrency: 2 ** load, build: `b${night}`, startedAt: nightAt(night), metrics };
    });
  });
}
