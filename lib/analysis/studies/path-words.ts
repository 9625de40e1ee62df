/** What a study's paths say, word by word. People name folders as they please, so a word's place means nothing. */
import { sum, uniq } from "es-toolkit";
import { asTokens } from "@/lib/domain/ingest/path-names";
import { nameOfParts } from "@/lib/domain/ingest/path-parts";
import type { StudyRun } from "@/lib/domain/studies/study";
import { groupBy } from "@/lib/util/collections";

/** All that a path says, less the numbers that vary. */
export const PATH_NAME = "path.name";

interface PathWords {
  /** `after` is the separator that follows a word, and `key` the dimension that its number gives. */
  words: { text: string; after: string; key?: string }[];
  /** Its case differs from its repeats' in a number that only counts them. */
  countsRepeats: boolean;
}
export type NamedRun = StudyRun & PathWords;

/** A number keeps the word before it, as in `bs_8` and `max_num_seqs=4`. */
const WORD = /((?:[a-z]\w*=)?[^-_ /]+(?:(?<=[a-z])[-_]\d[\d.]*k?(?![^-_ /]))?)([-_ /]*)/gi;
const NUMBERED = /^([a-z_]*?)[-_=]?(\d+(?:\.\d+)?k?)([a-z]*)$/i;

function numbersIn(words: string[]): ({ name: string; value: number } | undefined)[] {
  const seen: string[] = [];
  return words.map((word) => {
    const [, before = "", number, after = ""] = NUMBERED.exec(word) ?? [];
    // `70B` is part of a model's name.
    if (!number || /^b$/i.test(after)) return undefined;
    const stem = [before, after].filter(Boolean).join(" ") || "number";
    // A file often repeats its folder's name.
    if (!seen.includes(`${stem} ${number}`)) seen.push(`${stem} ${number}`);
    const place = seen.filter((each) => each.replace(/ \S+$/, "") === stem).indexOf(`${stem} ${number}`);
    return { name: place > 0 || stem === "name" ? `${stem} ${place + 1}` : stem, value: asTokens(number) };
  });
}

/** `r1`, `r2` and `r3` number repeats. One path alone cannot tell that from a rank or a count of replicas. */
const REPEAT = "r";
/** With no number after it, as in `bs64_rerun`. */
const AGAIN = /^(?:again|rerun|redo)$/i;

/** `bs8_len512` among `bs16_len512` has `path.bs` 8, which a chart can run along, and `len512` in its name. */
export function withPathWords<Run extends Pick<StudyRun, "pathParts" | "variant">>(runs: Run[]): (Run & PathWords)[] {
  const read = runs.map((run) => {
    const parts = Object.values(run.pathParts);
    const found = [...parts.join("/").matchAll(WORD)].map(([, text = "", after = ""]) => ({ text, after }));
    const words = found.filter(({ text }) => !AGAIN.test(text));
    return { run, parts, length: found.length, words, numbers: numbersIn(words.map(({ text }) => text)) };
  });
  const byName = groupBy(
    read.flatMap(({ numbers }) => numbers.flatMap((each) => each ?? [])),
    ({ name }) => name,
  );
  const varies = new Set(
    [...byName].flatMap(([name, all]) => (uniq(all.map(({ value }) => value)).length > 1 ? name : [])),
  );
  const counted = uniq(byName.get(REPEAT)?.map(({ value }) => value) ?? []);
  const isRepeat = (number?: { name: string }): boolean =>
    number?.name === REPEAT && counted.length > 2 && onlyCounts(counted);
  return read.map(({ run, parts, length, words: all, numbers }) => {
    const words = all.filter((_, at) => !isRepeat(numbers[at]));
    const swept = numbers
      .filter((each) => !isRepeat(each))
      .map((each) => (each && varies.has(each.name) ? each : undefined));
    const name = words.flatMap(({ text }, at) => (swept[at] ? [] : text)).join(" ");
    const values = swept.flatMap((each) => (each ? [[each.name, String(each.value)]] : []));
    return {
      ...run,
      countsRepeats: words.length < length,
      // The variant that a study makes up from a path says no more than the path does.
      variant: run.variant === nameOfParts(parts) ? null : run.variant,
      pathParts: Object.fromEntries([...(name ? [["name", name]] : []), ...values]),
      words: words.map((word, at) => ({ ...word, key: swept[at] && `path.${swept[at].name}` })),
    };
  });
}

/** `exp1`, `exp2` and `exp3` are three things, and a line through them would mean nothing. */
export function onlyCounts(values: number[]): boolean {
  const distinct = uniq(values);
  const least = Math.min(...distinct);
  return (
    least <= 1 &&
    sum(distinct.map((each) => each - least)) === (distinct.length * (distinct.length - 1)) / 2 &&
    distinct.every(Number.isInteger)
  );
}
