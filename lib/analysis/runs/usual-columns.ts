/** The columns of a list of runs until someone chooses: what tells the runs apart, and the figures that they have. */
import { uniq } from "es-toolkit";
import { differencesAmong } from "@/lib/domain/runs/differences";
import { type Dimension, dimensionsAt, dimensionsIn, valueIn } from "@/lib/domain/runs/dimensions";
import type { Run } from "@/lib/domain/runs/run";
import type { UsualColumns } from "@/lib/domain/runs/table";

/** As many as fit a laptop's screen beside the figures. */
const MOST_DIFFERING = 6;
/** Where there is not room for all, a column that is emptier than this gives way. */
const LEAST_FILLED = 0.25;
const MOST_OWN_METRICS = 4;

/** Every list has the model, and a badge for a trial. */
const ALWAYS_SHOWN = ["model", "experiment"];
/** What people look for first, whether or not another column would tell the runs apart too. */
const LEADING = ["hardware", "concurrency", "isl", "build"];
/** Of each, the first that some run has. */
const FIGURES = [
  "output_throughput,total_throughput,request_throughput",
  "ttft.p50,ttft.mean,ttft.p99",
  "tpot.p50,tpot.mean,tpot.p99",
  "e2e.p50,e2e.mean,e2e.p99",
  "score.value",
].map(dimensionsIn);

type Listed = Pick<Run, "metrics"> & Partial<Run>;

const keysOf = (dimensions: Dimension[]): string[] => dimensions.map(({ key }) => key);

/** A column that splits no group of like rows says little, so those that do come first. */
function mostTelling(all: Dimension[], runs: Listed[]): Dimension[] {
  const isFilled = (each: Dimension): boolean =>
    runs.filter((run) => valueIn(run, each) !== null).length >= LEAST_FILLED * runs.length;
  const differing = all.length > MOST_DIFFERING && all.some(isFilled) ? all.filter(isFilled) : all;
  const chosen = differing.filter(({ key }) => LEADING.includes(key));
  const model = dimensionsIn("model");
  const kindsOfRow = (columns: Dimension[]): number =>
    new Set(runs.map((run) => JSON.stringify([...model, ...columns].map((each) => String(valueIn(run, each)))))).size;
  for (const each of differing)
    if (chosen.length < MOST_DIFFERING && kindsOfRow([...chosen, each]) > kindsOfRow(chosen)) chosen.push(each);
  const kept = uniq([...chosen, ...differing]).slice(0, MOST_DIFFERING);
  return differing.filter((each) => kept.includes(each));
}

function figuresOf(runs: Listed[]): Dimension[] {
  const usual = FIGURES.flatMap((each) => each.find((one) => runs.some((run) => valueIn(run, one) !== null)) ?? []);
  if (usual.length > 0) return usual;
  const names = uniq(runs.flatMap(({ metrics }) => Object.keys(metrics)));
  return dimensionsAt(names.map((name) => ({ map: "metrics", name }))).slice(0, MOST_OWN_METRICS);
}

export function usualColumns(runs: Listed[]): UsualColumns {
  const found = differencesAmong(runs);
  // A list of keys has commas between them.
  const isColumn = ({ key }: Dimension): boolean => !ALWAYS_SHOWN.includes(key) && !key.includes(",");
  const differing = found.differing.filter(isColumn);
  const shown = mostTelling(differing, runs);
  return {
    differing: keysOf(shown),
    alsoDiffering: keysOf(differing.filter((each) => !shown.includes(each))),
    figures: keysOf(figuresOf(runs).filter(isColumn)),
    shared: Object.fromEntries(
      found.shared.filter(({ dimension }) => isColumn(dimension)).map(({ dimension, value }) => [dimension.key, value]),
    ),
  };
}
