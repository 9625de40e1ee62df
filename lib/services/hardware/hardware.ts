import { pick, uniq } from "es-toolkit";
import { type Charted, FRONTIER_METRICS, frontierOf } from "@/lib/analysis/hardware/frontier";
import { coverageGrid } from "@/lib/analysis/hardware/grid";
import { pageOf } from "@/lib/domain/api/paging";
import { isHardwareAmong } from "@/lib/domain/hardware/filter";
import type { Frontier, FrontierQuery, Grid, GridQuery } from "@/lib/domain/hardware/frontier";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import { dimensionsIn } from "@/lib/domain/runs/dimensions";
import type { RunFilter } from "@/lib/domain/runs/filters";
import { readConfigurations } from "@/lib/services/explore/configurations";
import { chooseWorkload } from "@/lib/services/performance/workload";
import { lastStartOf } from "@/lib/store/overview/overview";
import { latestRuns } from "@/lib/store/performance/runs";
import { type Lengths, modelKeysAt } from "@/lib/store/performance/workloads";
import { hardwareOfCases } from "@/lib/store/runs/cases";
import { readSettings } from "@/lib/store/settings/settings";
import { isPresent, known } from "@/lib/util/collections";
import { orNotFound } from "@/lib/util/problem";
import { compareNaturally } from "@/lib/util/text";

async function cutOff({ asOf, build }: Pick<FrontierQuery, "asOf" | "build">): Promise<string | undefined> {
  return build ? orNotFound(await lastStartOf({ build }), `build ${build}`) : asOf;
}

async function mediansOf(filter: RunFilter, lengths: Lengths): Promise<Charted[]> {
  const without = Object.entries(lengths).flatMap(([name, length]) => (length === null ? name : []));
  const { configurations } = await readConfigurations(
    { ...filter, ...known(lengths), without: without.join() },
    { measures: dimensionsIn(FRONTIER_METRICS.join()), limits: [] },
  );
  return configurations.map(({ run, runs, measures }) => ({
    ...run,
    repeats: runs.length,
    metrics: Object.fromEntries(Object.entries(measures).flatMap(([key, each]) => (each ? [[key, each.median]] : []))),
  }));
}

export async function frontierView(query: FrontierQuery): Promise<Frontier> {
  const [{ workload, lengths }, to, settings] = [
    await chooseWorkload(query),
    await cutOff(query),
    await readSettings(),
  ];
  const filter = { model: workload.model ?? undefined, ...pick(query, ["kind", "branch", "study"]), to };
  const all: Charted[] = lengths && filter.model ? await (filter.study ? mediansOf : latestRuns)(filter, lengths) : [];
  const alike = all.filter(
    (run) =>
      run.precision === (query.precision ?? run.precision) && run.framework === (query.framework ?? run.framework),
  );
  const latest = alike.filter(({ hardware }) => isHardwareAmong(hardware, query.hardware));
  const offered = (name: "precision" | "framework" | "hardware", runs = all): string[] =>
    uniq(runs.map((run) => run[name]).filter(isPresent)).sort();
  return {
    ...workload,
    asOf: to ?? null,
    ...frontierOf(latest, query, settings.hardware, to ? Date.parse(to) : Date.now()),
    currency: settings.costs.currency,
    allHardware: offered("hardware", alike).sort(compareHardware),
    precisions: offered("precision"),
    frameworks: offered("framework"),
  };
}

/** A page of the models at the chosen lengths, on every hardware that the board knows. */
export async function gridView(query: GridQuery): Promise<Grid> {
  const { workload, lengths } = await chooseWorkload(query);
  const model = (query.oneModel && workload.model) || undefined;
  const filter = { model, ...pick(query, ["hardware", "kind", "precision", "framework"]) };
  const all = lengths ? (await modelKeysAt(filter, lengths)).sort(compareNaturally) : [];
  const { items: models, nextCursor } = pageOf(all, query);
  const latest = lengths
    ? await latestRuns({ ...filter, branch: query.branch, to: await cutOff(query) }, lengths, models)
    : [];
  const grid = coverageGrid(latest, query.hardware ? [] : (await hardwareOfCases()).filter(isPresent));
  return { ...grid, total: all.length, nextCursor };
}
