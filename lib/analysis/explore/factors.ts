/** What tells configurations apart, with each thing said once. */
import { sortBy, uniqBy } from "es-toolkit";
import type { ExploredRun } from "@/lib/domain/explore/runs";
import { dimensionOrMetric, settingIn } from "@/lib/domain/explore/values";
import { nameOfParts } from "@/lib/domain/ingest/path-parts";
import { differencesAmong } from "@/lib/domain/runs/differences";
import type { Dimension, Value } from "@/lib/domain/runs/dimensions";
import { isIncidental } from "./configurations";

export const LOADS = ["concurrency", "requestRate"];

/** Sorts configurations into sets: `codes` has the number of each one's set, from 0 to below `count`. */
export interface Partition {
  codes: number[];
  count: number;
}

export interface Factor extends Partition {
  key: string;
  dimension: Dimension;
  /** By code. */
  levels: Value[];
  /** What changes only together with it. */
  with: string[];
}

function partitionOf(keys: unknown[]): Partition {
  const seen = new Map<unknown, number>();
  const codes = keys.map((key) => seen.get(key) ?? seen.set(key, seen.size).size - 1);
  return { codes, count: seen.size };
}

/** The sets that are alike in all of `parts`. */
export function crossed(size: number, parts: Partition[]): Partition {
  return parts.reduce((a, b) => partitionOf(a.codes.map((code, at) => code * b.count + (b.codes[at] ?? 0))), {
    codes: Array<number>(size).fill(0),
    count: Math.min(size, 1),
  });
}

/** Two spellings of one model or framework are one value, as they are in a case. */
export function factorOf(dimension: Dimension, runs: ExploredRun[]): Factor {
  const values = runs.map((run) => settingIn(run, dimension));
  const spelt = partitionOf(values);
  const spellings: Value[] = [];
  for (const [at, code] of spelt.codes.entries()) spellings[code] = values[at] ?? null;
  const fold = dimension.normalise ?? ((text: string) => (dimension.ofCase ? text.toLowerCase() : text));
  const meant = partitionOf(spellings.map((value) => (value === null ? null : fold(String(value)))));
  const levels: Value[] = [];
  for (const [at, code] of meant.codes.entries()) levels[code] ??= spellings[at] ?? null;
  const codes = spelt.codes.map((code) => meant.codes[code] ?? 0);
  return { key: dimension.key, dimension, codes, count: meant.count, levels, with: [] };
}

export const isNumeric = ({ levels }: Pick<Factor, "levels">): boolean =>
  levels.every((value) => value === null || typeof value === "number");

const isPath = ({ dimension }: Factor): boolean => dimension.path[0] === "pathParts";
/** It may only be a name for the rest, as `cfg17` is. */
const mayBeName = (factor: Factor): boolean =>
  isPath(factor) || factor.dimension.path[0] === "labels" || ["variant", "test"].includes(factor.key);

function candidatesAmong(runs: ExploredRun[]): Dimension[] {
  // Outside a study, these change from night to night within one configuration.
  const nightly = { labels: {}, env: {}, pathParts: {}, build: null, image: null };
  const sameDepth = uniqBy(runs, (run) => numberedParts(run).length).length === 1;
  const { differing } = differencesAmong(runs.map((run) => (run.study ? run : { ...run, ...nightly })));
  return [
    ...differing.filter((each) => !isIncidental(each) && (sameDepth || !/^path\.\d+$/.test(each.key))),
    ...["study", "score.task"].map(dimensionOrMetric),
  ];
}

const numberedParts = ({ pathParts }: ExploredRun): string[] =>
  Object.entries(pathParts).flatMap(([key, part]) => (/^\d+$/.test(key) ? part : []));
/** A study makes one up from the path of a run that has none. */
const hasMadeUpVariant = (run: ExploredRun): boolean => run.variant === (nameOfParts(numberedParts(run)) ?? null);

/** Which of several that go together stands for them all: the load, then fields, settings, labels, and last a path. */
function precedence(factor: Factor, runs: ExploredRun[]): number {
  if (LOADS.includes(factor.key)) return 0;
  if (isPath(factor)) return isNumeric(factor) ? 5 : factor.key.includes("|") ? 6 : 7;
  if (factor.key === "variant" || factor.key === "test")
    return factor.key === "test" || runs.every(hasMadeUpVariant) ? 8 : 4;
  return ["profile", "labels", "env"].indexOf(factor.dimension.path[0] ?? "") + 2;
}

function withoutCopies(factors: Factor[], runs: ExploredRun[]): Factor[] {
  const leaders = new Map<string, Factor>();
  for (const factor of sortBy(factors, [(each) => precedence(each, runs)])) {
    // Codes are given in order of appearance, so factors that go together have the same ones.
    const pattern = factor.codes.join();
    const leader = leaders.get(pattern);
    const saysSame =
      isPath(factor) ||
      ["variant", "test"].includes(factor.key) ||
      (factor.key === "topology" && leader?.key === "gpus");
    if (!leader) leaders.set(pattern, factor);
    else if (!saysSame) leader.with.push(factor.key);
  }
  const kept = new Set(leaders.values());
  return factors.filter((factor) => kept.has(factor));
}

/** A name is still one if a few configurations were tried under two. */
const NEARLY = 0.9;

/** With a name for each configuration among the factors, no two would ever differ in one thing alone. */
function withoutNames(factors: Factor[], size: number): Factor[] {
  let kept = factors;
  for (const name of sortBy(factors.filter(mayBeName), [({ count }) => -count])) {
    const others = kept.filter((each) => each !== name);
    const settings = others.filter(({ key }) => !LOADS.includes(key));
    if (name.with.length > 0 || settings.some((each) => each.count > name.count)) continue;
    const rest = crossed(size, others);
    const share = rest.count / crossed(size, [rest, name]).count;
    const isFinest = settings.length > 1 && settings.every((each) => each.count < name.count);
    if (isFinest ? share >= NEARLY : share === 1 && name.dimension.path[0] !== "labels") kept = others;
  }
  return kept;
}

/** `runs` has one of each configuration, and `named` what the reader asked to keep apart. */
export function factorsAmong(runs: ExploredRun[], named: Dimension[]): Factor[] {
  const dimensions = uniqBy([...candidatesAmong(runs), ...named], ({ path }) => path.join());
  const varying = dimensions.map((each) => factorOf(each, runs)).filter(({ count }) => count > 1);
  const factors = withoutNames(withoutCopies(varying, runs), runs.length);
  const topology = factors.find(({ key }) => key === "topology");
  // `tp4` says how many GPUs.
  return factors.filter(
    (each) => !(each.key === "gpus" && topology && crossed(runs.length, [topology, each]).count === topology.count),
  );
}
