/** What to know before trusting an exploration. */
import { maxBy, uniq } from "es-toolkit";
import { closest, distance } from "fastest-levenshtein";
import type { View } from "@/lib/domain/explore/explore";
import type { ExploredRun } from "@/lib/domain/explore/runs";
import { dimensionOrMetric } from "@/lib/domain/explore/values";
import { amountOf, nameOf } from "@/lib/domain/explore/words";
import { nearestMetric } from "@/lib/domain/gates/limit-names";
import { FIELD_DIMENSIONS } from "@/lib/domain/runs/dimensions";
import { formatCount, formatDate, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import type { Configuration } from "./configurations";
import type { Factor } from "./factors";
import { workloadFactors } from "./opening-view";

/** Repeats whose throughput is this far apart are more likely two configurations. */
const WIDE = 1.25;

/** A sentence on what a name that no run has may have been meant as. `metrics` are those that the runs have. */
export function didYouMean(key: string, runs: ExploredRun[], metrics: string[]): string {
  const maps = { profile: "profile", env: "env", label: "labels", path: "pathParts" } as const;
  const keys = uniq([
    ...FIELD_DIMENSIONS.map((each) => each.key),
    ...Object.entries(maps).flatMap(([prefix, map]) =>
      uniq(runs.flatMap((run) => Object.keys(run[map]))).map((name) => `${prefix}.${name}`),
    ),
  ]).filter((each) => each !== key);
  const name = key.replace(/^(?:profile|env|labels?|path)\./, "");
  const spelt = closest(key, keys);
  const meant =
    keys.find((each) => each.endsWith(`.${name}`)) ??
    (distance(key, spelt) <= Math.max(1, name.length / 4) ? spelt : nearestMetric(key, metrics));
  return meant && meant !== key ? ` Did you mean ${meant}?` : "";
}

export function lackingWarning(key: string, lacking: number, all: number, outcome: string): string | null {
  if (lacking === 0 || lacking === all) return null;
  const verb = lacking > 1 ? "lack" : "lacks";
  return `${formatCount(lacking)} of ${plural(all, "configuration")} ${verb} ${nameOf(key)}, and so ${outcome}.`;
}

/** The best of several models or lengths is mostly the lightest. */
export function workloadWarning(factors: Factor[], { x, color, facet }: View): string | null {
  const unlike = workloadFactors(factors).map((each) => [each.key, ...each.with]);
  const hidden = unlike.filter((keys) => !keys.some((key) => [x, ...color, ...facet].includes(key)));
  const names = listInWords(hidden.map(([key = ""]) => nameOf(key)));
  return hidden.length > 0
    ? `These configurations differ in ${names}, so they do unlike work. Filter or facet by that to compare like with like.`
    : null;
}

export function wideRepeatsWarning(
  all: Configuration[],
  key: string,
  nameOfOne: (each: Configuration) => string,
): string | null {
  const spreadOf = ({ measures: { [key]: own } }: Configuration): number =>
    own && own.least > 0 ? own.most / own.least : 1;
  const widest = maxBy(all, spreadOf);
  const measure = widest?.measures[key];
  if (!widest || !measure || spreadOf(widest) < WIDE) return null;
  const [least, most] = [measure.least, measure.most].map((end) => amountOf(dimensionOrMetric(key), end));
  return `The repeats of ${nameOfOne(widest)} range from ${least} to ${most}. If they are unlike runs, edit them to say how.`;
}

/** Outside a study, one configuration may have been last run months before another. */
export function buildsWarning(all: Configuration[], factors: Factor[]): string | null {
  const runs = all.map(({ run }) => run).filter(({ study }) => !study);
  const builds = uniq(runs.map(({ build, startedAt }) => build ?? formatDate(startedAt)));
  const isAsked = factors.some((each) =>
    [each.key, ...each.with].some((key) => /^(?:build|commit|startedAt)$/.test(key)),
  );
  if (builds.length < 2 || isAsked) return null;
  const days = runs.map(({ startedAt }) => formatDate(startedAt)).sort();
  return `These were last run on ${formatCount(builds.length)} different builds or days, from ${days[0]} to ${days.at(-1)}.`;
}

/** A repeat in a folder of another name is a configuration of its own, and may win by luck. */
export function twinWarning([best, ...others]: Configuration[]): string | null {
  const allButPath = ({ run }: Configuration): string =>
    JSON.stringify([
      run.profileKey,
      run.study,
      run.model,
      run.hardware,
      run.gpus,
      run.isl,
      run.osl,
      run.concurrency,
      run.requestRate,
      run.framework,
      run.precision,
      run.topology,
      run.build,
      run.labels,
      run.env,
    ]);
  if (!best?.run.study || others.every(({ run }) => run.profileKey === best.run.profileKey)) return null;
  const twins = others.filter(
    (each) => each.run.profileKey === best.run.profileKey && allButPath(each) === allButPath(best),
  );
  const [twin] = twins;
  const isPosted =
    twin && twins.length === 1 && twin.run.receivedAt !== best.run.receivedAt && twin.run.source !== best.run.source;
  return isPosted
    ? `${best.run.source} and ${twin.run.source} have the same settings, and are kept apart by their paths. A repeat is posted under the same path, or with run_2 added to it.`
    : null;
}
