/** Sorts a study's runs into curves. Runs lie on one only if they differ in nothing but what it runs along. */
import { maxBy, sortBy, uniq, uniqBy } from "es-toolkit";
import { type Dimension, type Value, valueIn } from "@/lib/domain/runs/dimensions";
import { groupBy, isPresent } from "@/lib/util/collections";
import { type NamedRun, onlyCounts, PATH_NAME } from "./path-words";

const NUMBER = /\d+(?:\.\d+)?/g;
export const LOADS = ["concurrency", "requestRate"];

export const textIn = (run: object, dimension: Dimension): string => String(valueIn(run, dimension) ?? "");
export const keyIn = (run: NamedRun, dimensions: Dimension[]): string =>
  JSON.stringify(dimensions.map((each) => textIn(run, each)));
const withoutNumbers = (text: string): string => text.replace(NUMBER, "#");

/** A number, or the one number in a label such as `bs64`. */
export function numberIn(value: Value): number | null {
  if (typeof value !== "string") return typeof value === "number" ? value : null;
  const numbers = value.match(NUMBER);
  return numbers?.length === 1 ? Number(numbers[0]) : null;
}

/** Whether a chart could run along it: `bs8` and `bs64` could be an axis, and `fp8` and `int4` could not. */
export function isNumeric(dimension: Dimension, runs: NamedRun[]): boolean {
  if (dimension.type !== "number" && (dimension.type !== "mixed" || dimension.path[0] === "env")) return false;
  const values = uniq(runs.map((run) => valueIn(run, dimension)).filter(isPresent));
  return (
    dimension.key !== PATH_NAME &&
    values.length > 1 &&
    values.every((value) => numberIn(value) !== null) &&
    uniqBy(values, (value) => withoutNumbers(String(value))).length === 1
  );
}

export interface Curves {
  groups: NamedRun[][];
  /** What the curves may differ in. */
  apart: Dimension[];
  /** Numbers that grow with the axis along some curve, as `max_num_seqs` does where it is set to the concurrency. */
  following: Dimension[];
}

function followsAxis(x: Dimension, other: Dimension, runs: NamedRun[]): boolean {
  // One sweep may have points at a set rate and others at a set concurrency.
  if (LOADS.includes(x.key) && LOADS.includes(other.key))
    return runs.every((run) => valueIn(run, x) === null || valueIn(run, other) === null);
  return (
    x.key === "gpus" &&
    other.key === "topology" &&
    uniqBy(runs, (run) => keyIn(run, [x, other])).length === uniqBy(runs, (run) => textIn(run, x)).length
  );
}

const splitBy = (runs: NamedRun[], dimensions: Dimension[]): NamedRun[][] => [
  ...groupBy(runs, (run) => keyIn(run, dimensions)).values(),
];

/** Whether runs that differ in the numbers `loose` are one sweep, in which those were set to suit each point. */
function isOneSweep(runs: NamedRun[], x: Dimension, loose: Dimension[]): boolean {
  const pieces = splitBy(runs, loose);
  if (pieces.length === 1) return true;
  const placeOf = (run: NamedRun): number => numberIn(valueIn(run, x)) ?? Number.POSITIVE_INFINITY;
  const points = sortBy(
    uniqBy(runs, (run) => keyIn(run, [x, ...loose])),
    [placeOf],
  );
  const grows = (each: Dimension): boolean => {
    const numbers = points.map((run) => numberIn(valueIn(run, each)) ?? 0);
    return numbers.every((number, at) => number >= (numbers[at - 1] ?? 0));
  };
  // A setting may have a floor, so that the first few points share it. Two lines are two configurations.
  const lines = pieces.filter((piece) => uniqBy(piece, placeOf).length > 1);
  return lines.length < 2 && uniqBy(points, placeOf).length === points.length && loose.every(grows);
}

/** Splits by as few of the numbers as it takes, trying first those with the fewest values. */
function sweepsIn(runs: NamedRun[], x: Dimension, numbers: Dimension[]): NamedRun[][] {
  if (numbers.length === 0 || isOneSweep(runs, x, numbers)) return [runs];
  const splits = numbers.map((each) => ({ each, groups: splitBy(runs, [each]) }));
  const [fewest, ...others] = sortBy(
    splits.filter(({ groups }) => groups.length > 1),
    [({ groups }) => groups.length],
  );
  // A number that takes several values at one place tells configurations apart, and one that follows does not.
  const places = splitBy(runs, [x]).length;
  const chosen = [fewest, ...others].find((split) => split && splitBy(runs, [x, split.each]).length > places) ?? fewest;
  const rest = [fewest, ...others].flatMap((split) => (split && split !== chosen ? split.each : []));
  return chosen?.groups.flatMap((group) => sweepsIn(group, x, rest)) ?? [runs];
}

export function curvesAlong(x: Dimension | null, runs: NamedRun[], differing: Dimension[]): Curves {
  const apart = differing.filter((each) => each.key !== x?.key && !(x && followsAxis(x, each, runs)));
  if (!x) return { groups: splitBy(runs, apart), apart, following: [] };
  const numbers = apart.filter((each) => each.type === "mixed" && isNumeric(each, runs));
  const hasSame = (run: NamedRun): string =>
    JSON.stringify(apart.map((each) => (numbers.includes(each) ? valueIn(run, each) === null : textIn(run, each))));
  const groups = [...groupBy(runs, hasSame).values()].flatMap((alike) => sweepsIn(alike, x, numbers));
  const following = numbers.filter((each) => groups.some((group) => splitBy(group, [each]).length > 1));
  return { groups, apart, following };
}

/** The load if that is swept, or else the number that joins the most points. Null where none makes a line. */
export function usualAxis(choices: Dimension[], workloads: NamedRun[][], differing: Dimension[]): Dimension | null {
  const placesOn = (runs: NamedRun[], x: Dimension): number[] =>
    uniq(runs.map((run) => numberIn(valueIn(run, x))).filter(isPresent));
  const longest = (among: Dimension[], least: number): Dimension | undefined => {
    const scored = among.map((x) => {
      const groups = workloads.flatMap((runs) => curvesAlong(x, runs, differing).groups);
      return { x, points: Math.max(0, ...groups.map((group) => placesOn(group, x).length)) };
    });
    return maxBy(
      scored.filter(({ points }) => points >= least),
      ({ points }) => points,
    )?.x;
  };
  const loads = choices.filter(({ key }) => LOADS.includes(key));
  const others = choices.filter((x) => !(x.path[0] === "pathParts" && onlyCounts(placesOn(workloads.flat(), x))));
  return longest(loads, 2) ?? longest(others, 3) ?? null;
}

/** The runs of each configuration. */
export function repeatsIn(runs: NamedRun[], differing: Dimension[]): NamedRun[][] {
  return [...groupBy(runs, (run) => (run.countsRepeats ? "" : run.caseId) + keyIn(run, differing)).values()];
}
