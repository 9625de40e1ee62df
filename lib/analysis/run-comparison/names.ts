/** Short names for runs, from what tells them apart. */
import { maxBy, sortBy, uniq } from "es-toolkit";
import type { RunDifference } from "@/lib/domain/run-comparison/run-comparison";
import { labelOfKey, valueInWords } from "@/lib/domain/run-comparison/words";
import { dimensionOf, type Value } from "@/lib/domain/runs/dimensions";
import type { Run } from "@/lib/domain/runs/run";
import { formatDate, formatTime } from "@/lib/util/display";
import { clip } from "@/lib/util/text";

const [MOST_PARTS, LONGEST_PART] = [3, 40];

/** What a person would name a run by, the likeliest first. */
const PREFERRED = [
  /^(?:model|hardware)$/,
  /^(?:arm|framework|precision|topology|gpus)$/,
  /^(?:concurrency|requestRate|isl|osl)$/,
  /^label\./,
  /^(?:variant|build)$/,
  /^profile\./,
  /^(?:kind|streaming|branch|image|commit|study|experiment|loadTool|env\..*)$/,
];
const rankOf = ({ key }: RunDifference): number => PREFERRED.findIndex((pattern) => pattern.test(key));

function partOf(key: string, value: Value): string {
  const label = labelOfKey(key).split(".").at(-1) ?? key;
  const isSetting = dimensionOf(key)?.type === "mixed";
  const noun = isSetting || /^.[A-Z]/.test(label) ? label : label.toLowerCase();
  if (value === null) return `no ${noun}`;
  const text = valueInWords(value);
  if (key === "gpus") return `${text} GPU${value === 1 ? "" : "s"}`;
  const speaksForItself =
    typeof value === "string" && (!isSetting || (key.startsWith("label.") && /^\D{3}/.test(text)));
  const own = key === "image" ? (text.split(":").at(-1) ?? text) : text;
  return speaksForItself ? clip(own, LONGEST_PART) : `${clip(noun, LONGEST_PART)} ${clip(text, LONGEST_PART / 2)}`;
}

const joined = (parts: string[][], at: number): string => parts.map((each) => each[at]).join(" · ");
const distinctIn = (parts: string[][]): number => uniq(parts[0]?.map((_, at) => joined(parts, at)) ?? [""]).length;

/** The folders of repeats differ in one part of their paths. */
function foldersOf(runs: Pick<Run, "source">[]): string[] {
  const paths = runs.map(({ source }) => source?.split("/") ?? []);
  const own = paths.map((path) => path.filter((part) => !paths.every((other) => other.includes(part))).join("/"));
  return own.every((each) => each && each.length <= LONGEST_PART) ? own : own.map(() => "");
}

/** No two are the same. A run's name does not depend on the order of the runs. */
export function namesOf(runs: Pick<Run, "id" | "source" | "startedAt">[], differences: RunDifference[]): string[] {
  const all = differences
    .filter((each) => rankOf(each) >= 0)
    .map((each) => ({
      // "No node" is a poor name, so what some run lacks comes after all that each has.
      rank: rankOf(each) + (each.values.includes(null) ? PREFERRED.length : 0),
      parts: each.values.map((value) => partOf(each.key, value)),
    }));
  const candidates = sortBy(all, ["rank"]);
  const chosen: string[][] = [];
  const adds = (parts: string[]): boolean => distinctIn([...chosen, parts]) > distinctIn(chosen);
  while (chosen.length < MOST_PARTS) {
    const useful = candidates.filter(({ parts }) => adds(parts));
    const likeliest = useful.filter(({ rank }) => rank === useful[0]?.rank);
    const best = maxBy(likeliest, ({ parts }) => distinctIn([...chosen, parts]));
    if (!best) break;
    chosen.push(best.parts);
  }
  const last = [
    foldersOf(runs),
    runs.map(({ startedAt }) => formatDate(startedAt)),
    runs.map(({ startedAt }) => formatTime(startedAt)),
    runs.map(({ id }) => `run ${id.slice(0, 6)}`),
    runs.map(({ id }) => `run ${id}`),
  ].find((parts) => distinctIn([...chosen, parts]) === runs.length);
  return runs.map((_, at) => joined(last && adds(last) ? [...chosen, last] : chosen, at));
}
