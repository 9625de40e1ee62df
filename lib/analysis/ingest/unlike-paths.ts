/** Outside a study, a path is no part of a case. So runs from `ray/` and `vllm/` are pooled, and must not be in silence. */
import { uniq, uniqBy } from "es-toolkit";
import { withoutExtension } from "@/lib/domain/ingest/path-names";
import { matchPath } from "@/lib/domain/ingest/path-pattern";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { profileKey } from "@/lib/domain/runs/serving-settings";
import { groupBy } from "@/lib/util/collections";
import { canonicalJson, listInWords } from "@/lib/util/text";
import { caseKey } from "./judge-run";

type Placed = JudgedRun & { source: string };

const SEPARATOR = /([-_])/;
const partsOf = ({ pathParts }: Placed): string => canonicalJson(pathParts);
const namesOf = ({ source }: Placed): string[] => withoutExtension(source).split("/");

/** `ray_c8` and `vllm_c8` give `{variant}_*`, which fits the other load points too. */
function aroundDifference(names: string[]): string {
  const split = names.map((name) => name.split(SEPARATOR));
  const [first = []] = split;
  const shared = (from: (words: string[]) => string[]): string[] => {
    const own = from(first);
    const differs = own.findIndex((word, at) => split.some((other) => from(other)[at] !== word));
    return own.slice(0, Math.max(0, differs) & ~1).map((word, at) => (at % 2 === 0 ? "*" : word));
  };
  const after = shared((words) => words.toReversed()).reverse();
  return `${shared((words) => words).join("")}{variant}${after.join("")}`;
}

function patternsFor(group: Placed[]): string[] {
  const depth = Math.max(...group.map((run) => namesOf(run).length));
  const columns = Array.from({ length: depth }, (_, at) => uniq(group.map((run) => namesOf(run)[at] ?? "")));
  const isFile = group.every(({ source }) => /\.[a-z]+$/i.test(source));
  const [firstRun] = group;
  const differing = columns.flatMap((names, at) => (names.length > 1 ? [at] : []));
  // The part that tells them apart may lie beside one that only numbers a repeat, so each is tried alone first.
  return [...differing.map((at) => [at]), differing].flatMap((chosen) =>
    [aroundDifference, () => "{variant}"].map((describe) => {
      const end = Math.max(...chosen);
      const parts = columns.slice(0, end + 1).map((names, at) => (chosen.includes(at) ? describe(names) : "*"));
      const extension = /\.[a-z]+$/i.exec(firstRun?.source ?? "")?.[0];
      return parts.join("/") + (isFile && end === depth - 1 ? extension : "/**");
    }),
  );
}

function variantUnder(pattern: string, { source }: Placed): string | undefined {
  const file = /\.[a-z]+$/i.test(source) ? source : `${source}/`;
  return matchPath(pattern, { source, file })?.fields.variant;
}

/** The first pattern that gives unlike runs a variant each, and repeats the same one. */
function suggestPattern(groups: Placed[][]): string | undefined {
  const separates = (pattern: string, group: Placed[]): boolean => {
    const kinds = [partsOf, (run: Placed) => variantUnder(pattern, run)];
    const pairs = uniqBy(group, (run) => JSON.stringify(kinds.map((kind) => kind(run))));
    return (
      pairs.every((run) => variantUnder(pattern, run)) &&
      kinds.every((kind) => uniqBy(pairs, kind).length === pairs.length)
    );
  };
  return patternsFor(groups[0] ?? []).find((pattern) => groups.every((group) => separates(pattern, group)));
}

export function unlikePathWarnings(runs: JudgedRun[]): string[] {
  const placed = runs.filter((run): run is Placed => Boolean(run.source) && !run.study && !run.experiment);
  if (new Set(placed.map(partsOf)).size < 2) return [];
  const pooled = groupBy(placed, (run) =>
    JSON.stringify([caseKey(run, true), profileKey(run.profile), run.build, run.branch, run.test]),
  );
  const groups = [...pooled.values()].filter((group) => uniqBy(group, partsOf).length > 1);
  const [first] = groups;
  if (!first) return [];
  const paths = listInWords(uniqBy(first, partsOf).map(({ source }) => source));
  const more = groups.length > 1 ? ` So are runs of ${groups.length - 1} more of its cases.` : "";
  const pattern = first.every(({ pathPattern }) => !pathPattern) && suggestPattern(groups);
  const advice = pattern ? `give pathPattern=${pattern}` : "name what differs in a pathPattern, with {variant}";
  return [
    `${paths} are taken as repeats of one case, though their paths differ.${more} To keep them apart, ${advice} or give study=NAME if this is one-off work.`,
  ];
}
