/**
 * The choices that a study's names spell out. Among `agg-vllm`, `agg-sglang` and `disagg-vllm`, every run has one of
 * agg and disagg, and one of sglang and vllm. Those are two dimensions: `path.agg|disagg` and `path.sglang|vllm`.
 */
import { sortBy, sumBy, uniq } from "es-toolkit";
import type { Dimension } from "@/lib/domain/runs/dimensions";
import { groupBy } from "@/lib/util/collections";
import { compareNaturally } from "@/lib/util/text";

/** Past this many, the words are ids. */
const MOST_WORDS = 60;
const MOST_OPTIONS = 8;

interface Option {
  /** Those that only ever come together, as in `round-robin`. */
  words: string[];
  holders: Set<number>;
}

const nameOf = ({ words }: Option): string => words.join("-");

function choicesAmong(options: Option[], size: number): Option[][] {
  const choices: Option[][] = [];
  let free = sortBy(options, [({ holders }) => -holders.size]);
  for (const first of [...free]) {
    if (!free.includes(first)) continue;
    const choice = [first];
    for (const next of free)
      if (choice.every(({ holders }) => ![...next.holders].some((at) => holders.has(at)))) choice.push(next);
    if (choice.length > MOST_OPTIONS || sumBy(choice, ({ holders }) => holders.size) < size) continue;
    choices.push(choice.sort((a, b) => compareNaturally(nameOf(a), nameOf(b))));
    free = free.filter((each) => !choice.includes(each));
  }
  return choices;
}

/**
 * For each of some distinct names, its choices by key, and under `name` the words that are in none. A choice that is
 * `asked` for keeps its key when the runs have gained or lost one of its options, so that a saved view still holds.
 */
export function choicesIn(names: string[], asked: Dimension[]): Map<string, Record<string, string>> {
  const lists = names.map((name) => uniq(name.split(" ").filter(Boolean)));
  const uses = groupBy(
    lists.flatMap((words, at) => words.map((word) => ({ word, at }))),
    ({ word }) => word,
  );
  const telling = [...uses].filter(([, own]) => own.length < names.length);
  const options = [...groupBy(telling, ([, own]) => own.map(({ at }) => at).join()).values()].map((alike) => ({
    words: alike.map(([word]) => word),
    holders: new Set(alike[0]?.[1].map(({ at }) => at)),
  }));
  const choices = options.length > MOST_WORDS ? [] : choicesAmong(options, names.length);
  const keys = asked.flatMap(({ path: [map, key = ""] }) => (map === "pathParts" && key.includes("|") ? key : []));
  const keyOf = (choice: Option[]): string =>
    keys.find((key) => choice.some((each) => key.split("|").includes(nameOf(each)))) ?? choice.map(nameOf).join("|");
  const unsaid = new Set(options.filter((each) => !choices.flat().includes(each)).flatMap(({ words }) => words));
  return new Map(
    lists.map((words, at) => {
      const listed = keys.map((key) => [
        key,
        key.split("|").find((each) => each.split("-").every((word) => words.includes(word))),
      ]);
      const chosen = choices.map((choice) => [
        keyOf(choice),
        choice.filter(({ holders }) => holders.has(at)).map(nameOf)[0],
      ]);
      const rest = words.filter((word) => unsaid.has(word)).join(" ");
      return [names[at] ?? "", { ...Object.fromEntries([...listed, ...chosen]), name: rest }];
    }),
  );
}
