/** A curve's name says what it ran on, where that differs, and then the least that tells it from the others. */
import { intersection, uniq, uniqBy, zip } from "es-toolkit";
import { inSentence } from "@/lib/domain/explore/words";
import { saysNothing } from "@/lib/domain/ingest/path-parts";
import { type Dimension, type Value, valueIn } from "@/lib/domain/runs/dimensions";
import { gpusOf } from "@/lib/domain/runs/topology";
import { groupBy } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";
import { type Curves, LOADS, numberIn, textIn } from "./curves";
import type { NamedRun } from "./path-words";

const SWITCH = /^(?:true|false|on|off|yes|no)$/i;
/** To leave one of these out would pass a larger deployment, or a lighter load, off as a faster one. */
const ALWAYS = ["model", "hardware", "gpus", "framework", "precision", "topology", ...LOADS];

const squeezed = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, "");
const isPath = ({ path }: Dimension): boolean => path[0] === "pathParts";

function nameOf(value: Value, { key, label, path: [map], type }: Dimension): string {
  if (value === null) return "";
  if (key === "gpus") return plural(Number(value), "GPU");
  const isWord = map === "labels" && numberIn(value) === null && !SWITCH.test(String(value));
  return type === "text" || isWord ? String(value) : `${inSentence(label)} ${value}`;
}

function fieldNames(groups: NamedRun[][], dimension: Dimension): string[] {
  const hasModels = uniqBy(groups, ([first]) => first?.model).length > 1;
  return groups.map((runs) => {
    const [first] = runs;
    if (!first || runs.some((run) => textIn(run, dimension) !== textIn(first, dimension))) return "";
    const name = nameOf(valueIn(first, dimension), dimension);
    return dimension.key === "precision" && squeezed(first.model ?? "").includes(name) && hasModels ? "" : name;
  });
}

/** `qwen_ray_out` and `qwen_vllm_out` are `ray` and `vllm`. `briefly` also drops what the model's name says. */
function pathNames(groups: NamedRun[][], axis: string | undefined, briefly: boolean): string[] {
  const textsOf = ({ words }: NamedRun): string[] => words.map(({ text }) => text);
  const common = (lists: string[][]): string[] => lists.reduce((a, b) => intersection(a, b));
  const own = groups.map((runs) => common(runs.map(textsOf)));
  const shared = common(own);
  return groups.map(([first], at) => {
    const model = squeezed(first?.model ?? "");
    const addsNothing = (text: string): boolean =>
      saysNothing(text) || (text.length > 2 && model.includes(squeezed(text)));
    const words = (first?.words ?? []).map((word) => ({
      ...word,
      isKept:
        own[at]?.includes(word.text) &&
        !shared.includes(word.text) &&
        !(word.key && word.key === axis) &&
        !(briefly && addsNothing(word.text)),
    }));
    const kept = words.filter(({ isKept }) => isKept);
    return (briefly ? uniqBy(kept, ({ text }) => text) : kept)
      .map(({ text, after }) => text + after.slice(0, 1))
      .join("")
      .replace(/[-_ /]$/, "");
  });
}

export function labelsOf({ groups, apart }: Curves, x: Dimension | null): string[] {
  let labels = groups.map((): string[] => []);
  const distinct = (all: string[][]): number => uniq(all.map((parts) => JSON.stringify(parts))).length;
  const joined = (names: string[]): string[][] => zip(labels, names).map(([parts, name]) => [...parts, name]);
  const tellsMore = (names: string[]): boolean => distinct(joined(names)) > distinct(labels);
  // `tp4` says how many GPUs.
  const isInTopology = groups.every(([first]) => first?.gpus === gpusOf(first?.topology ?? null));
  const isSaid = (key: string): boolean => key === "gpus" && isInTopology;
  for (const dimension of apart.filter(({ key }) => ALWAYS.includes(key) && !isSaid(key))) {
    const names = fieldNames(groups, dimension);
    if (uniq(names).length > 1) labels = joined(names);
  }
  const rest = apart.filter(({ key }) => !ALWAYS.includes(key));
  const addFields = (dimensions: Dimension[]): void => {
    for (const dimension of dimensions) {
      const names = fieldNames(groups, dimension);
      if (tellsMore(names)) labels = joined(names);
    }
  };
  const firstMixed = rest.findIndex(({ type }) => type === "mixed");
  const fields = firstMixed < 0 ? rest : rest.slice(0, firstMixed);
  addFields(fields);
  if (rest.some(isPath)) {
    const [brief, whole] = [pathNames(groups, x?.key, true), pathNames(groups, x?.key, false)];
    const names = distinct(joined(brief)) < distinct(joined(whole)) ? whole : brief;
    if (tellsMore(names)) labels = joined(names);
  }
  addFields(rest.filter((each) => !fields.includes(each) && !isPath(each)));
  const texts = labels.map((parts) => parts.filter(Boolean).join(" · "));
  // The same words in another order are still another configuration.
  const alike = groupBy(texts.keys(), (at) => texts[at]);
  return texts.map((text, at) => ((alike.get(text)?.length ?? 0) > 1 ? (groups[at]?.[0]?.source ?? text) : text));
}
