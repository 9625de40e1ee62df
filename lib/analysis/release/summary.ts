/** The verdict of a comparison, and its one sentence. */
import { uniq } from "es-toolkit";
import type { ComparedCase, Comparison } from "@/lib/domain/release/comparison";
import { blocks, sideLabel, wideLimitOf } from "@/lib/domain/release/comparison-terms";
import { CASE_STATUSES, type CaseStatus } from "@/lib/domain/release/constants";
import { formatCount, formatPercent, plural } from "@/lib/util/display";
import { capitalised, listInWords } from "@/lib/util/text";

type Judged = Pick<Comparison, "base" | "head" | "cases" | "gaps">;

/** For one case, and for several. */
const WORDS: Record<CaseStatus, [one: string, many: string]> = {
  failed: ["failed", "failed"],
  regressed: ["regressed", "regressed"],
  invalid: ["lacks evidence", "lack evidence"],
  missing: ["did not run", "did not run"],
  incomparable: ["cannot be compared", "cannot be compared"],
  new: ["is new", "are new"],
  improved: ["improved", "improved"],
  steady: ["is steady", "are steady"],
};

export function comparesAnything(cases: ComparedCase[]): boolean {
  return cases.some(
    ({ status, effect, metrics }) =>
      effect === "fail" || status === "improved" || status === "steady" || (status === "missing" && metrics.length > 0),
  );
}

export function verdictOf({ cases, gaps }: Judged): Comparison["verdict"] {
  const blocking = cases.filter(blocks);
  if (blocking.some(({ effect }) => effect === "fail")) return "fail";
  return blocking.length > 0 || gaps.length > 0 ? "incomplete" : "pass";
}

function tally(cases: ComparedCase[], words: typeof WORDS): string[] {
  return CASE_STATUSES.flatMap((status) => {
    const count = cases.filter((each) => each.status === status).length;
    return count > 0 ? [`${formatCount(count)} ${words[status][count === 1 ? 0 : 1]}`] : [];
  });
}

function inShort(cases: ComparedCase[], parts: string[]): string {
  return `of ${plural(cases.length, "case")}, ${listInWords(parts, parts.length)}`;
}

function troubleOf({ cases, gaps, head }: Judged): string {
  const blocking = cases.filter(blocks);
  const [gap = ""] = gaps;
  if (blocking.length === 0 || head.runs === 0) return gap.charAt(0).toLowerCase() + gap.slice(1);
  const hardware = uniq(blocking.map((each) => each.hardware));
  const isOneOfSeveral = hardware.length === 1 && cases.some((each) => each.hardware !== hardware[0]);
  const where = hardware[0] && isOneOfSeveral ? `${blocking.length > 1 ? ", all" : ""} on ${hardware[0]}` : "";
  return (
    inShort(
      cases,
      tally(blocking, { ...WORDS, new: ["is new and did not pass in full", "are new and did not pass in full"] }),
    ) + where
  );
}

/** A sentence on the steady cases in which a loss that matters could go unseen, if there are any. */
export function describeWideLimits(cases: ComparedCase[]): string | null {
  const limits = cases.flatMap((each) => wideLimitOf(each)?.limit ?? []);
  if (limits.length === 0) return null;
  const widest = formatPercent(limits.reduce((a, b) => Math.max(a, b)));
  return limits.length === 1
    ? `1 steady case has a limit of ${widest}, so a smaller loss there would not show`
    : `${formatCount(limits.length)} steady cases have wide limits, of up to ${widest}, so a smaller loss there would not show`;
}

export function summaryOf(judged: Judged, narrowed: boolean): string {
  const { cases } = judged;
  const [head, base, within] = [sideLabel(judged.head), sideLabel(judged.base), narrowed ? " within this filter" : ""];
  const verdict = verdictOf(judged);
  if (verdict === "fail") return `${capitalised(head)} fails against ${base}${within}: ${troubleOf(judged)}.`;
  if (verdict === "incomplete") return `The evidence for ${head} is incomplete${within}: ${troubleOf(judged)}.`;
  const waived = cases.filter((each) => each.waived).length;
  const parts = tally(
    cases.filter((each) => !each.waived),
    WORDS,
  ).reverse();
  if (waived > 0) parts.push(plural(waived, "is waived", "are waived"));
  const wide = describeWideLimits(cases);
  return `${capitalised(head)} passes against ${base}${within}: ${inShort(cases, parts)}.${wide ? ` ${wide}.` : ""}`;
}
