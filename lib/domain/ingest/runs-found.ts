/** An upload's runs as a table of what differs, the same on the Upload page and in a dry run. */
import { differencesAmong, type RunDifferences } from "@/lib/domain/runs/differences";
import { type Dimension, dimensionOf, valueIn } from "@/lib/domain/runs/dimensions";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { DASH, formatNumber, formatScore } from "@/lib/util/display";
import { nameOfParts } from "./path-parts";

const MOST_COLUMNS = 10;
/** Enough to see that the numbers were read right. Of each list, the first that a run has. */
const FIGURES = [
  ["output_throughput", "output_throughput_per_gpu", "total_throughput", "request_throughput"],
  ["ttft.p50", "ttft.mean", "ttft.p99"],
  ["tpot.p50", "tpot.mean", "tpot.p99", "e2e.p50", "e2e.mean"],
  ["score.value"],
];

export interface RunsFound extends Pick<RunDifferences, "shared"> {
  columns: Dimension[];
  /** What differs too, and has no room. */
  more: Dimension[];
  figures: Dimension[];
}

/** A study makes up a variant from the path's parts, and a table's label may be its author's name for a field. */
function repeats(dimension: Dimension, others: Dimension[], runs: JudgedRun[]): boolean {
  if (dimension.key === "variant")
    return runs.every(({ variant, pathParts }) => variant === (nameOfParts(Object.values(pathParts)) ?? null));
  const text = (run: JudgedRun, of: Dimension): string => String(valueIn(run, of) ?? "").toLowerCase();
  const isSame = (field: Dimension): boolean =>
    field.type !== "mixed" && runs.every((run) => text(run, field) === text(run, dimension));
  return dimension.key.startsWith("label.") && others.some(isSame);
}

export function runsFound(runs: JudgedRun[]): RunsFound {
  const { differing, shared } = differencesAmong(runs);
  const telling = differing.filter((dimension) => !repeats(dimension, differing, runs));
  const fields = telling.filter(({ type }) => type !== "mixed");
  const more = telling.filter((each) => !fields.includes(each)).slice(Math.max(2, MOST_COLUMNS - fields.length));
  const isMeasured = (dimension: Dimension): boolean => runs.some((run) => valueIn(run, dimension) !== null);
  return {
    columns: telling.filter((each) => !more.includes(each)),
    more,
    figures: FIGURES.flatMap((keys) => keys.flatMap((key) => dimensionOf(key) ?? []).find(isMeasured) ?? []),
    // Defaults, paths, the environment and the settings would bury the rest.
    shared: shared.filter(
      ({ dimension: { key }, value }) =>
        !/^(?:env|profile|path)\.|^streaming$/.test(key) &&
        !["kind=perf", "branch=main", "loadTool=table"].includes(`${key}=${value}`),
    ),
  };
}

export function cellText(run: JudgedRun, dimension: Dimension): string {
  const value = valueIn(run, dimension);
  if (typeof value !== "number") return String(value ?? DASH);
  if (dimension.key === "score.value") return formatScore(value);
  return dimension.path[0] === "metrics" ? formatNumber(value) : String(value);
}
