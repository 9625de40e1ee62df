/** Outside a study, a path is no part of a case. So runs from `ray/` and `vllm/` are pooled, and must not be in silence. */
import { uniqBy } from "es-toolkit";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { profileKey } from "@/lib/domain/runs/serving-settings";
import { groupBy } from "@/lib/util/collections";
import { listInWords } from "@/lib/util/text";
import { caseKey } from "./judge-run";
import { type Placed, partsOf, suggestPattern } from "./suggest-pattern";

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
  // A new variant would not outrank one that was given, and would wipe out one that a tool gave.
  const pattern =
    placed.every(({ pathPattern, variant }) => !pathPattern && !variant) && suggestPattern(groups, placed);
  const advice = pattern ? `give pathPattern=${pattern}` : "name what differs in a pathPattern, with {variant},";
  return [
    `${paths} are taken as repeats of one case, though their paths differ.${more} To keep them apart, ${advice} or give study=NAME if this is one-off work.`,
  ];
}
