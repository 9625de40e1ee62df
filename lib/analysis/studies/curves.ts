/** Sorts a study's runs into curves. Runs lie on one only if they differ in nothing but what it runs along. */
import { maxBy, uniq, uniqBy } from "es-toolkit";
import { type Dimension, type Value, valueIn } from "@/lib/domain/runs/dimensions";
import type { StudyRun } from "@/lib/domain/studies/study";
import { groupBy, isPresent } from "@/lib/util/collections";

const NUMBER = /\d+(?:\.\d+)?/g;
const LOADS = ["concurrency", "requestRate"];

const textIn = (run: StudyRun, dimension: Dimension): string => String(valueIn(run, dimension) ?? "");
const keyIn = (run: StudyRun, dimensions: Dimension[]): string =>
  JSON.stringify(dimensions.map((each) => textIn(run, each)));
const withoutNumbers = (text: string): string => text.replace(NUMBER, "#");

/** A number, or the one number in a name such as `bs64`. */
export function numberIn(value: Value): number | null {
  if (typeof value !== "string") return typeof value === "number" ? value : null;
  const numbers = value.match(NUMBER);
  return numbers?.length === 1 ? Number(numbers[0]) : null;
}

/** Whether a chart could run along it: `bs8` and `bs64` could be an axis, and `fp8` and `int4` could not. */
export function isNumeric(dimension: Dimension, runs: StudyRun[]): boolean {
  if (dimension.type === "number") return true;
  if (dimension.type !== "mixed" || dimension.path[0] === "env") return false;
  const values = runs.map((run) => valueIn(run, dimension));
  return (
    values.every((value) => numberIn(value) !== null) &&
    uniqBy(values, (value) => withoutNumbers(String(value))).length === 1
  );
}

export interface Curves {
  groups: StudyRun[][];
  /** What the curves differ in. */
  apart: Dimension[];
  /** Names and settings whose numbers change from each point of a curve to the next, as `users8` does with the load. */
  following: Dimension[];
}

function followsAxis(x: Dimension, other: Dimension, runs: StudyRun[]): boolean {
  // One sweep may have points at a set rate and others at a set concurrency.
  if (LOADS.includes(x.key) && LOADS.includes(other.key))
    return runs.every((run) => valueIn(run, x) === null || valueIn(run, other) === null);
  return (
    x.key === "gpus" &&
    other.key === "topology" &&
    uniqBy(runs, (run) => keyIn(run, [x, other])).length === uniqBy(runs, (run) => textIn(run, x)).length
  );
}

export function curvesAlong(x: Dimension | null, runs: StudyRun[], differing: Dimension[]): Curves {
  const apart = differing.filter((each) => each.key !== x?.key && !(x && followsAxis(x, each, runs)));
  const groupsWith = (following: Dimension[]): StudyRun[][] => [
    ...groupBy(runs, (run) =>
      JSON.stringify(
        apart.map((each) => (following.includes(each) ? withoutNumbers(textIn(run, each)) : textIn(run, each))),
      ),
    ).values(),
  ];
  const plain = groupsWith([]);
  const placesOn = (group: StudyRun[]): number => uniqBy(group, (run) => x && textIn(run, x)).length;
  if (!x || plain.some((group) => placesOn(group) > 1)) return { groups: plain, apart, following: [] };
  // Every curve would be one point. Numbers in names are let go of, for as long as no two points then share a place.
  const following: Dimension[] = [];
  const isClear = (group: StudyRun[]): boolean =>
    uniqBy(group, (run) => keyIn(run, [x, ...apart])).length === placesOn(group);
  for (const each of apart.filter(({ type }) => type === "mixed"))
    if (groupsWith([...following, each]).every(isClear)) following.push(each);
  const groups = groupsWith(following);
  const changes = (each: Dimension): boolean =>
    groups.some((group) => uniqBy(group, (run) => textIn(run, each)).length > 1);
  return { groups, apart, following: following.filter(changes) };
}

/** The load if that is swept, or else the number that joins the most points. Null where none makes a line. */
export function usualAxis(choices: Dimension[], workloads: StudyRun[][], differing: Dimension[]): Dimension | null {
  const longest = (x: Dimension): number =>
    Math.max(
      ...workloads.flatMap((runs) =>
        curvesAlong(x, runs, differing).groups.map(
          (group) => uniq(group.map((run) => valueIn(run, x)).filter(isPresent)).length,
        ),
      ),
    );
  const scored = choices.map((x) => ({ x, points: longest(x) }));
  const loads = scored.filter(({ x, points }) => LOADS.includes(x.key) && points > 1);
  const best = maxBy(loads.length > 0 ? loads : scored.filter(({ points }) => points > 2), ({ points }) => points);
  return best?.x ?? null;
}

/** The runs of each configuration. */
export function repeatsIn(runs: StudyRun[], differing: Dimension[]): StudyRun[][] {
  return [...groupBy(runs, (run) => run.caseId + keyIn(run, differing)).values()];
}
