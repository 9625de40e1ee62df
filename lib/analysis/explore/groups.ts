/** Sorts points into colours and panels, and the values of an axis into order. */
import { sortBy, uniq } from "es-toolkit";
import { compareValues, dimensionOrMetric, isOutcome } from "@/lib/domain/explore/values";
import { configurationInWords, figureOf, nameOf } from "@/lib/domain/explore/words";
import type { Value } from "@/lib/domain/runs/dimensions";
import { groupBy } from "@/lib/util/collections";

type Values = Partial<Record<string, Value>>;

/** A number with more values than this is cut into ranges, since no one can tell that many colours apart. */
const MOST_NUMBERS = 12;
const RANGES = 4;

interface Level {
  order: Value;
  /** For a range. */
  text?: string;
}

/** Ranges have about as many points each. */
function levelsOf(key: string, values: Value[]): Level[] {
  const dimension = dimensionOrMetric(key);
  const numbers = values.filter((value) => typeof value === "number").sort((a, b) => a - b);
  if (!isOutcome(dimension) && new Set(numbers).size <= MOST_NUMBERS) return values.map((order) => ({ order }));
  const starts = uniq(
    Array.from({ length: RANGES }, (_, at) => numbers[Math.floor((at * numbers.length) / RANGES)] ?? 0),
  );
  const ranges = starts.map((from, at) => {
    const to = numbers.findLast((number) => number < (starts[at + 1] ?? Number.POSITIVE_INFINITY)) ?? from;
    const ends = uniq([from, to].map((end) => (isOutcome(dimension) ? figureOf(dimension, end) : String(end))));
    return { order: from, text: `${nameOf(key)} ${ends.join(" to ")} ${dimension.unit ?? ""}`.trim() };
  });
  return values.map(
    (value) => (typeof value === "number" && ranges.findLast(({ order }) => order <= value)) || { order: value },
  );
}

/** Each group's name, in order, and each row's place among them. With no keys, all are one group with no name. */
export function groupsBy(keys: string[], rows: Values[]): { names: string[]; places: number[] } {
  const columns = keys.map((key) =>
    levelsOf(
      key,
      rows.map((row) => row[key] ?? null),
    ),
  );
  const levelsAt = (at = 0): (Level | undefined)[] => columns.map((column) => column[at]);
  const groups = [...groupBy(rows.keys(), (at) => JSON.stringify(levelsAt(at).map((level) => level?.order))).values()];
  groups.sort(([a = 0], [b = 0]) =>
    columns.reduce((order, each) => order || compareValues(each[a]?.order, each[b]?.order), 0),
  );
  const places = rows.map(() => 0);
  for (const [place, group] of groups.entries()) for (const at of group) places[at] = place;
  const names = groups.map(([at = 0]) => {
    const levels = levelsAt(at);
    const exact = keys.filter((_, column) => !levels[column]?.text);
    return [configurationInWords(exact, rows[at] ?? {}), ...levels.map((level) => level?.text)]
      .filter(Boolean)
      .join(" · ");
  });
  return { names, places };
}

/** Null where the values are numbers or times. Builds are in the order that they ran, whatever their names. */
export function categoriesOf(key: string, runs: { startedAt: string; value: Value }[]): Value[] | null {
  if (dimensionOrMetric(key).type === "time" || runs.every(({ value }) => value === null || typeof value === "number"))
    return null;
  const inTime = uniq(sortBy(runs, ["startedAt"]).map(({ value }) => value));
  return ["build", "commit", "image"].includes(key) ? inTime : inTime.sort(compareValues);
}
