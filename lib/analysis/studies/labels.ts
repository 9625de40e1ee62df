/** A curve's name is the least that tells it from the others. */
import { intersection, uniq, zip } from "es-toolkit";
import { type Dimension, type Value, valueIn } from "@/lib/domain/runs/dimensions";
import { plural } from "@/lib/util/display";
import { type Curves, numberIn } from "./curves";

const SWITCH = /^(?:true|false|on|off|yes|no)$/i;

function nameOf(value: Value, { key, label, path: [map], type }: Dimension): string {
  if (value === null) return type === "mixed" && map !== "pathParts" ? `${label} unset` : "";
  if (key === "gpus") return plural(Number(value), "GPU");
  const isWord = map === "labels" && numberIn(value) === null && !SWITCH.test(String(value));
  return type === "text" || map === "pathParts" || isWord ? String(value) : `${label} ${value}`;
}

/** `qwen_ray_out` and `qwen_vllm_out` are `ray` and `vllm`. A number keeps the word before it, as in `bs_8`. */
function withoutSharedWords(names: string[]): string[] {
  const split = names.map((name) => name.match(/[^-_]+(?:[-_]\d[\d.]*(?![^-_]))?[-_]*/g) ?? []);
  const bare = (word: string): string => word.replace(/[-_]+$/, "");
  const shared = split.map((words) => words.map(bare)).reduce((a, b) => intersection(a, b));
  const shorter = split.map((words) => bare(words.filter((word) => !shared.includes(bare(word))).join("")));
  return shorter.every(Boolean) && uniq(shorter).length === uniq(names).length ? shorter : names;
}

export function labelsOf({ groups, apart, following }: Curves): string[] {
  let labels = groups.map((): string[] => []);
  const distinct = (all: string[][]): number => uniq(all.map((parts) => JSON.stringify(parts))).length;
  for (const dimension of apart) {
    const whole = groups.map(([first = {}]) => nameOf(valueIn(first, dimension), dimension));
    const names = following.includes(dimension) ? whole.map((name) => name.replace(/[-_ ]?\d[\d.]*/g, "")) : whole;
    const short = dimension.path[0] === "pathParts" ? withoutSharedWords(names) : names;
    const longer = zip(labels, short).map(([parts, name]) => [...parts, name]);
    if (distinct(longer) > distinct(labels)) labels = longer;
  }
  return labels.map((parts) => parts.filter(Boolean).join(" · "));
}
