import { uniq } from "es-toolkit";
import { explore, namedIn, questionOf } from "@/lib/analysis/explore/explore";
import { didYouMean } from "@/lib/analysis/explore/warnings";
import type { Exploration, ExploreQuery } from "@/lib/domain/explore/explore";
import type { ExploredRun } from "@/lib/domain/explore/runs";
import { dimensionOrMetric, metricOf, settingIn } from "@/lib/domain/explore/values";
import { isCatalogMetric } from "@/lib/domain/gates/limit-names";
import { dimensionOf } from "@/lib/domain/runs/dimensions";
import { listDimensions } from "@/lib/services/runs/dimensions";
import { Problem } from "@/lib/util/problem";
import { clip } from "@/lib/util/text";
import { readExploredRuns } from "./configurations";

/** A field or a built-in metric is known even where these runs lack it. Any other name is known only by a run that has it. */
function isKnown(key: string): boolean {
  const dimension = dimensionOf(key);
  const metric = dimension && metricOf(dimension);
  return dimension !== null && dimension.type !== "mixed" && (metric === null || isCatalogMetric(metric));
}

/** Warnings of the names that no run has. One that leaves nothing to draw, or names nothing at all, is refused. */
async function absences(query: ExploreQuery, runs: ExploredRun[], found: Exploration): Promise<string[]> {
  const named = namedIn(query);
  const absent = uniq([...named, ...query.limits.map(({ metric }) => metric)]).filter((key) => {
    const dimension = dimensionOrMetric(key);
    // The words of a study's paths are not stored with its runs.
    const isInPoint = found.points.some(({ values }) => (values[key] ?? null) !== null);
    return !isInPoint && runs.every((run) => settingIn(run, dimension) === null);
  });
  if (absent.length === 0) return [];
  const metrics = (await listDimensions(query)).flatMap(({ key }) => metricOf(dimensionOrMetric(key)) ?? []);
  return absent.flatMap((key) => {
    const [name, hint] = [`"${clip(key, 80)}"`, didYouMean(key, runs, metrics)];
    if (named.includes(key) && !dimensionOf(key))
      throw new Problem(422, `${name} is no field, metric, profile.KEY, env.KEY or label.KEY of these runs.${hint}`);
    if (runs.length === 0) return [];
    if ((key === query.x || key === query.y) && !isKnown(key))
      throw new Problem(422, `None of these runs has ${name}, so it cannot be an axis.${hint}`);
    return `None of these runs has ${name}.${hint}`;
  });
}

export async function getExploration(query: ExploreQuery): Promise<Exploration> {
  const runs = await readExploredRuns(query, questionOf(query));
  const found = explore(runs, query);
  return { ...found, warnings: [...(await absences(query, runs, found)), ...found.warnings] };
}
