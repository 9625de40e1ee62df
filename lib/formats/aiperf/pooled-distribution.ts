import type { Metrics } from "@/lib/domain/runs/metrics";
import { describeDistribution, PERCENTILES } from "@/lib/util/statistics";

const EXACT_UP_TO = 500_000;
/** A 32-bit float less its last 11 bits: bins 0.025% wide, found without a logarithm. */
const DROPPED_BITS = 11;

/** Chunk gaps number in the tens of millions. Past half a million they are binned, so memory stays flat. */
export class PooledDistribution {
  private exact: number[] = [];
  private bins: Uint32Array | null = null;
  private readonly float = new Float32Array(1);
  private readonly bits = new Uint32Array(this.float.buffer);
  private totals = { count: 0, sum: 0, squares: 0, min: Number.POSITIVE_INFINITY, max: 0 };

  add(values: unknown[], factor: number): void {
    const { bins, float, bits } = this;
    let { count, sum, squares, min, max } = this.totals;
    for (let at = 0; at < values.length; at++) {
      const raw = values[at];
      if (typeof raw !== "number" || !(raw >= 0 && raw < 1e30)) continue;
      const value = raw * factor;
      if (!bins) {
        this.exact.push(value);
        continue;
      }
      float[0] = value;
      const bin = (bits[0] ?? 0) >>> DROPPED_BITS;
      bins[bin] = (bins[bin] ?? 0) + 1;
      count++;
      sum += value;
      squares += value * value;
      if (value < min) min = value;
      if (value > max) max = value;
    }
    this.totals = { count, sum, squares, min, max };
    if (this.exact.length <= EXACT_UP_TO) return;
    this.bins = new Uint32Array(2 ** (31 - DROPPED_BITS));
    this.add(this.exact.splice(0), 1);
  }

  describe(family: string): Metrics {
    if (!this.bins) return describeDistribution(family, this.exact);
    const { count, sum, squares, min, max } = this.totals;
    const mean = sum / count;
    const stats: Metrics = { mean, min, max, std: Math.sqrt(Math.max(0, squares / count - mean * mean)) };
    let [bin, seen] = [-1, 0];
    for (const percentile of PERCENTILES) {
      while (seen <= ((count - 1) * percentile) / 100) seen += this.bins[++bin] ?? count;
      this.bits[0] = (bin + 0.5) * 2 ** DROPPED_BITS;
      stats[`p${percentile}`] = Math.min(max, Math.max(min, this.float[0] ?? min));
    }
    return Object.fromEntries(Object.entries(stats).map(([stat, value]) => [`${family}.${stat}`, value]));
  }
}
