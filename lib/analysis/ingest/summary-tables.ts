/** A table that was made from the files beside it holds no new runs. It is known by its numbers. */
import { sortBy, sortedIndexBy } from "es-toolkit/compat";
import type { Load } from "@/lib/domain/ingest/evidence";
import { metricInfo } from "@/lib/domain/runs/metrics";

const SETTINGS = ["concurrency", "requestRate", "isl", "osl"] as const;
/** Steady from one repeat to the next, the steadiest first. */
const STEADY =
  /^(?:output_throughput|total_throughput|request_throughput|(?:tpot|e2e|chunk_latency|ttft)\.(?:mean|p50))$/;
/** How far a repeat may lie from the average of several. */
const SPREAD = 0.25;

const resultsOf = ({ metrics }: Load): string[] =>
  Object.keys(metrics).filter((key) => metricInfo(key).better && metrics[key]);

/** Half of the last digit that was written, or of the two decimals that a console prints. */
function roundingOf(value: number): number {
  const digits = String(value).split(".")[1]?.length;
  const step = digits
    ? 10 ** -digits
    : Math.min(10 ** (/0*$/.exec(String(value))?.[0].length ?? 0), Math.max(1, value / 50));
  return Math.max(0.0051, step * 0.51);
}

const hasSameSettings = (a: Load, b: Load): boolean =>
  SETTINGS.every((name) => (a.fields[name] ?? b.fields[name]) === (b.fields[name] ?? a.fields[name]));

/** Loads, found by the value of a metric, so that thousands of rows are not each held against thousands of files. */
export class Measurements {
  private readonly sorted = new Map<string, Load[]>();

  constructor(private readonly loads: Load[]) {}

  private near(key: string, value: number, margin: number): Load[] {
    const valueIn = (load: Pick<Load, "metrics">): number => load.metrics[key] ?? 0;
    const sorted = this.sorted.get(key) ?? sortBy(this.loads.filter(valueIn), valueIn);
    this.sorted.set(key, sorted);
    const place = (at: number): number =>
      sortedIndexBy<Pick<Load, "metrics">>(sorted, { metrics: { [key]: at } }, valueIn);
    return sorted.slice(place(value - margin), place(value + margin));
  }

  /** Whether a row has the figures of one load. People mislabel a column or derive their own, so most must agree. */
  has(row: Load): boolean {
    const keys = resultsOf(row);
    const agrees = (load: Load, key: string): boolean =>
      Math.abs((load.metrics[key] ?? Number.NaN) - (row.metrics[key] ?? 0)) <= roundingOf(row.metrics[key] ?? 0);
    return keys.slice(0, 6).some((key) =>
      this.near(key, row.metrics[key] ?? 0, roundingOf(row.metrics[key] ?? 0)).some((load) => {
        const shared = keys.filter((each) => each in load.metrics);
        const agreeing = shared.filter((each) => agrees(load, each)).length;
        return (
          hasSameSettings(row, load) &&
          (agreeing === shared.length || (agreeing >= 2 && agreeing * 3 >= shared.length * 2))
        );
      }),
    );
  }

  /** Whether a row lies among the repeats of a load, as their mean or median would. */
  averagesTo(row: Load): boolean {
    const keys = resultsOf(row).filter((key) => STEADY.test(key));
    const repeats = keys
      .map((key) =>
        this.near(key, row.metrics[key] ?? 0, (row.metrics[key] ?? 0) * SPREAD).filter((load) =>
          hasSameSettings(row, load),
        ),
      )
      .find((found) => found.length > 1);
    return (
      repeats !== undefined &&
      keys.every((key) => {
        const [value, values] = [row.metrics[key] ?? 0, repeats.flatMap(({ metrics }) => metrics[key] ?? [])];
        const margin = roundingOf(value);
        return (
          values.length === 0 ||
          (values.some((each) => each <= value + margin) && values.some((each) => each >= value - margin))
        );
      })
    );
  }

  /** Whether any of a row's figures could be checked at all. */
  canCheck(row: Load): boolean {
    return resultsOf(row).some((key) => this.near(key, 0, Number.POSITIVE_INFINITY).length > 0);
  }
}

/** The rows that repeat other files. One that only looks like an average counts if half of its table does. */
export function rowsRepeating(rows: Load[], others: Measurements): Set<Load> {
  const copies = rows.filter((row) => others.has(row));
  const alike = new Set([...copies, ...rows.filter((row) => others.averagesTo(row))]);
  return copies.length > 0 || alike.size * 2 >= rows.length ? alike : new Set();
}
