/** A `pathPattern` that gives unlike runs a variant each, and leaves repeats and sweeps whole. */
import { minBy, uniq, uniqBy } from "es-toolkit";
import { withoutExtension } from "@/lib/domain/ingest/path-names";
import { pathPartsOf } from "@/lib/domain/ingest/path-parts";
import { matchPath } from "@/lib/domain/ingest/path-pattern";
import type { Fields } from "@/lib/domain/runs/fields";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { canonicalJson } from "@/lib/util/text";

export type Placed = JudgedRun & { source: string };

const SEPARATOR = /([-_])/;
/** Patterns are weighed on this many runs. Whether one separates is checked on all. */
const SAMPLE = 300;

export const partsOf = ({ pathParts }: Placed): string => canonicalJson(pathParts);
const namesOf = ({ source }: Placed): string[] => withoutExtension(source).split("/");
const extensionOf = ({ source }: Placed): string => /\.[a-z]+$/i.exec(source)?.[0] ?? "";

/** `ray_c8` and `vllm_c8` give `{variant}_*`, which fits the other load points too. */
function aroundDifference(names: string[]): string | undefined {
  const split = names.map((name) => name.split(SEPARATOR));
  const [first = []] = split;
  // A wildcard would cut a longer name in the wrong place.
  if (split.some(({ length }) => length !== first.length)) return undefined;
  const shared = (from: (words: string[]) => string[]): string[] => {
    const own = from(first);
    const differs = own.findIndex((word, at) => split.some((other) => from(other)[at] !== word));
    return own.slice(0, Math.max(0, differs) & ~1).map((word, at) => (at % 2 === 0 ? "*" : word));
  };
  const after = shared((words) => words.toReversed()).reverse();
  return `${shared((words) => words).join("")}{variant}${after.join("")}`;
}

/** `agg-vllm-24C` gives `{variant}-{concurrency}C`, and `c24_kv` gives `c{concurrency}_{variant}`. */
function aroundLoad([name = ""]: string[], run: Placed): string | undefined {
  const load = run.concurrency === null ? "requestRate" : "concurrency";
  const words = name.split(SEPARATOR);
  const at = words.findLastIndex((word) => Number(word.replace(/^[a-z=]+|[a-z]+$/gi, "") || Number.NaN) === run[load]);
  const word = words[at]?.replace(/[\d.]+/, `{${load}}`);
  if (!word || words.length === 1) return undefined;
  if (at === 0) return `${word}${words[1]}{variant}`;
  return `{variant}${words[at - 1]}${word}${at < words.length - 1 ? `${words[at + 1]}*` : ""}`;
}

function patternsFor(groups: Placed[][]): string[] {
  const [group = []] = groups;
  const depths = group.map((run) => namesOf(run).length);
  const run = group[depths.indexOf(Math.min(...depths))];
  if (!run) return [];
  const depth = namesOf(run).length;
  const nameAt = (each: Placed, at: number): string => namesOf(each)[at] ?? "";
  // A part that only numbers a repeat differs too, and must stay out of the variant.
  const tells = (runs: Placed[], at: number): boolean =>
    uniqBy(runs, (each) => pathPartsOf(nameAt(each, at), each).join()).length > 1;
  const telling = namesOf(run).flatMap((_, at) => (groups.slice(0, SAMPLE).some((each) => tells(each, at)) ? at : []));
  if (telling.length === 0) return [];
  const end = Math.max(...telling);
  const whole = (): string => "{variant}";
  return [aroundDifference, aroundLoad, whole].map((describe) => {
    const parts = Array.from({ length: end + 1 }, (_, at) => {
      const names = uniq([run, ...group].map((each) => nameAt(each, at)));
      return telling.includes(at) ? (describe(names, run) ?? whole()) : "*";
    });
    return parts.join("/") + ((end === depth - 1 && extensionOf(run)) || "/**");
  });
}

function fieldsUnder(pattern: string, run: Placed): Fields {
  const { source } = run;
  return matchPath(pattern, { source, file: extensionOf(run) ? source : `${source}/` })?.fields ?? {};
}

/** `groups` are the runs that would be pooled, and `all` those of the whole upload. */
export function suggestPattern(groups: Placed[][], all: Placed[]): string | undefined {
  const kindsUnder = (pattern: string, runs: Placed[]) =>
    uniqBy(
      runs.map((run) => ({ parts: partsOf(run), variant: fieldsUnder(pattern, run).variant })),
      (kind) => JSON.stringify(kind),
    );
  const separates = (pattern: string, group: Placed[]): boolean => {
    const kinds = kindsUnder(pattern, group);
    return (["parts", "variant"] as const).every((key) => uniqBy(kinds, (kind) => kind[key]).length === kinds.length);
  };
  const keepsLoad = (pattern: string, run: Placed): boolean => {
    const { concurrency = run.concurrency, requestRate = run.requestRate } = fieldsUnder(pattern, run);
    return concurrency === run.concurrency && requestRate === run.requestRate;
  };
  const working = uniq(patternsFor(groups)).filter(
    (pattern) =>
      groups.every((group) => separates(pattern, group)) &&
      (!/\{(?:concurrency|requestRate)/.test(pattern) || all.every((run) => keepsLoad(pattern, run))),
  );
  // A variant that holds the load makes a curve of each point, and a run that is not matched gets a warning.
  const sample = all.slice(0, SAMPLE);
  return minBy(
    working,
    (pattern) => kindsUnder(pattern, sample).length + sample.filter((run) => !fieldsUnder(pattern, run).variant).length,
  );
}
