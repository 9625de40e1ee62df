/** A table that was made from the files beside it holds no new runs. It is known by its numbers. */
import { sortBy, sortedIndexBy } from "es-toolkit/compat";
import type { Load } from "@/lib/domain/ingest/evidence";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { plural } from "@/lib/util/display";
import { baseName } from "@/lib/util/paths";

const SETTINGS = ["concurrency", "requestRate", "isl", "osl"] as const;
/** Steady from one repeat to the next, the steadiest first. */
const STEADY =
  /^(?:output_throughput|total_throughput|request_throughput|(?:tpot|e2e|chunk_latency|ttft)\.(?:mean|p50))$/;
/** How far a repeat may lie from the average of several. */
const SPREAD = 0.25;
/** Three significant digits. */
const ROUGHLY = 0.005;

const resultsOf = ({ metrics }: Load): string[] =>
  Object.keys(metrics).filter((key) => metricInfo(key).better && metrics[key]);

/** Half of the last digit that was written, or of the two decimals that a console prints. */
function roundingOf(value: number): number {
  return Math.max(0.0051, 0.51 * 10 ** -(String(value).split(".")[1]?.length ?? 0));
}

const hasSameSettings = (a: Load, b: Load): boolean =>
  SETTINGS.every((name) => (a.fields[name] ?? b.fields[name]) === (b.fields[name] ?? a.fields[name]));

/** Loads, found by the value of a metric, so that thousands of rows are not each held against thousands of files. */
export class Measurements {
  private readonly sorted = new Map<string, Load[]>();

  constructor(readonly loads: Load[]) {}

  private near(key: string, value: number, margin: number): Load[] {
    const valueIn = (load: Pick<Load, "metrics">): number => load.metrics[key] ?? 0;
    const sorted = this.sorted.get(key) ?? sortBy(this.loads.filter(valueIn), valueIn);
    this.sorted.set(key, sorted);
    const place = (at: number): number =>
      sortedIndexBy<Pick<Load, "metrics">>(sorted, { metrics: { [key]: at } }, valueIn);
    return sorted.slice(place(value - margin), place(value + margin));
  }

  /** Whether a row has the figures of one load. People mislabel a column or derive their own, so most must agree. */
  has(row: Load, leastFigures = 1): boolean {
    const keys = resultsOf(row);
    const agrees = (load: Load, key: string): boolean =>
      Math.abs((load.metrics[key] ?? Number.NaN) - (row.metrics[key] ?? 0)) <= roundingOf(row.metrics[key] ?? 0);
    return keys.slice(0, 6).some((key) =>
      this.near(key, row.metrics[key] ?? 0, roundingOf(row.metrics[key] ?? 0)).some((load) => {
        const shared = keys.filter((each) => each in load.metrics);
        const agreeing = shared.filter((each) => agrees(load, each)).length;
        return (
          hasSameSettings(row, load) &&
          agreeing >= leastFigures &&
          (agreeing === shared.length || (agreeing >= 2 && agreeing * 3 >= shared.length * 2))
        );
      }),
    );
  }

  /** Whether a row lies among the repeats of a load, as their mean would, or is one load roughly rounded. */
  resembles(row: Load): boolean {
    const keys = resultsOf(row).filter((key) => STEADY.test(key));
    const repeats = keys
      .map((key) =>
        this.near(key, row.metrics[key] ?? 0, (row.metrics[key] ?? 0) * SPREAD).filter((load) =>
          hasSameSettings(row, load),
        ),
      )
      .find((found) => found.length > (keys.length > 1 ? 0 : 1));
    return (
      repeats !== undefined &&
      keys.every((key) => {
        const [value, values] = [row.metrics[key] ?? 0, repeats.flatMap(({ metrics }) => metrics[key] ?? [])];
        const margin = Math.max(roundingOf(value), value * ROUGHLY);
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

/** Beside a tool's results, such a table is what they are held against. */
const REFERENCE_NAME = /baseline|reference|expected|threshold|target|golden|previous|history/i;
/** Among tables alone, one configuration's may well lie between those of others, so the name must tell too. */
const SUMMARY_NAME = /summar|average|avg|mean|median|agg/i;
const HOW_TO_READ = 'post it by itself, or list it under "tables" in a run.json';
/** Two tables of one study can agree on a figure or two by chance. */
const FIGURES_OF_A_COPY = 3;

export interface TableRows {
  path: string;
  rows: Load[];
  damage?: string;
  /** Whether a `run.json` names it, and so asks for its rows. */
  listed: boolean;
}

/** A summary gives no runs, and has a warning unless every row is surely another file's. Any other table loses its copies. */
export type Weighed = { summary: true; warning: string | null } | { summary: false; copies: Set<Load> };

/** `tools` are the loads of the upload's result files, and `tables` the rows that were taken before. */
export function weighTable(
  { path, rows, damage, listed }: TableRows,
  tools: Measurements,
  tables: Measurements,
): Weighed {
  const summary = (warning: string | null): Weighed => ({ summary: true, warning });
  const ofTools = new Set(rows.filter((row) => tools.has(row)));
  if (rows.length > 0 && rows.every((row) => ofTools.has(row) || tables.has(row))) return summary(null);
  const own: Weighed = {
    summary: false,
    copies: new Set(rows.filter((row) => ofTools.has(row) || tables.has(row, FIGURES_OF_A_COPY))),
  };
  if (listed) return own;
  if (ofTools.size > 0)
    return summary(
      `It sums up other files, so it gives no runs. To read the ${plural(rows.length - ofTools.size, "row")} that none of them has, ${HOW_TO_READ}.`,
    );
  const ifOthers = `so it gives no runs. If its rows are other runs, ${HOW_TO_READ}.`;
  const isAverage =
    rows.filter((row) => tools.resembles(row)).length * 2 >= rows.length ||
    (SUMMARY_NAME.test(baseName(path)) && rows.every((row) => tables.resembles(row)));
  if (rows.length > 0 && isAverage) return summary(`It seems to average other files, ${ifOthers}`);
  if (tools.loads.length === 0) return own;
  if (damage) return summary(`It was not read, since ${damage}.`);
  const namesLoads = rows.some(({ fields }) => fields.concurrency ?? fields.requestRate);
  const isOwn = namesLoads && rows.some((row) => tools.canCheck(row)) && !REFERENCE_NAME.test(baseName(path));
  return isOwn ? own : summary(`It stands beside a tool's results, ${ifOthers}`);
}
