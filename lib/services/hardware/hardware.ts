import { pick, uniq } from "es-toolkit";
import { frontierOf } from "@/lib/analysis/hardware/frontier";
import { coverageGrid } from "@/lib/analysis/hardware/grid";
import { pageOf } from "@/lib/domain/api/paging";
import type { Frontier, FrontierQuery, Grid, GridQuery } from "@/lib/domain/hardware/frontier";
import { chooseWorkload } from "@/lib/services/performance/workload";
import { lastStartOf } from "@/lib/store/overview/overview";
import { latestRuns } from "@/lib/store/performance/runs";
import { modelKeysAt } from "@/lib/store/performance/workloads";
import { hardwareOfCases } from "@/lib/store/runs/cases";
import { readSettings } from "@/lib/store/settings/settings";
import { isPresent } from "@/lib/util/collections";
import { orNotFound } from "@/lib/util/problem";
import { compareNaturally } from "@/lib/util/text";

async function cutOff({ asOf, build }: FrontierQuery): Promise<string | undefined> {
  return build ? orNotFound(await lastStartOf({ build }), `build ${build}`) : asOf;
}

export async function frontierView(query: FrontierQuery): Promise<Frontier> {
  const [{ workload, lengths }, to, settings] = [
    await chooseWorkload(query),
    await cutOff(query),
    await readSettings(),
  ];
  const all =
    lengths && workload.model
      ? await latestRuns({ model: workload.model, ...pick(query, ["hardware", "kind", "branch"]), to }, lengths)
      : [];
  const latest = all.filter(
    (run) =>
      run.precision === (query.precision ?? run.precision) && run.framework === (query.framework ?? run.framework),
  );
  const offered = (name: "precision" | "framework"): string[] =>
    uniq(all.map((run) => run[name]).filter(isPresent)).sort();
  return {
    ...workload,
    asOf: to ?? null,
    ...frontierOf(latest, query, settings.hardware, to ? Date.parse(to) : Date.now()),
    precisions: offered("precision"),
    frameworks: offered("framework"),
  };
}

/** A page of the models at the chosen lengths, on every hardware that the board knows. */
export async function gridView(query: GridQuery): Promise<Grid> {
  const { lengths } = await chooseWorkload(query);
  const filter = pick(query, ["hardware", "kind", "precision", "framework"]);
  const all = lengths ? (await modelKeysAt(filter, lengths)).sort(compareNaturally) : [];
  const { items: models, nextCursor } = pageOf(all, query);
  const latest = lengths
    ? await latestRuns({ ...filter, branch: query.branch, to: await cutOff(query) }, lengths, models)
    : [];
  const grid = coverageGrid(latest, query.hardware ? [] : (await hardwareOfCases()).filter(isPresent));
  return { ...grid, total: all.length, nextCursor };
}
