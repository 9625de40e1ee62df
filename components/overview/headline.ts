import { sumBy } from "es-toolkit";
import type { Overview } from "@/lib/domain/overview/overview";
import type { Verdict } from "@/lib/domain/runs/run";
import { formatCount, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";

/** Says "passed" only of runs that did: an unjudged one is counted apart. */
export function overviewHeadline(
  { latest, earlier }: Overview,
  open: number,
  silent: number,
): { answer: string; detail: string } {
  const count = (verdict: Verdict): number => sumBy(latest, ({ counts }) => counts[verdict]);
  const [passed, failed, invalid, unjudged] = [count("pass"), count("fail"), count("invalid"), count("unjudged")];
  const total = passed + failed + invalid + unjudged;
  const troubled = listInWords(
    latest.filter(({ counts }) => counts.fail + counts.invalid > 0).flatMap(({ hardware }) => hardware ?? []),
  );
  const others = [
    open > 0 && `${plural(open, "regression is", "regressions are")} open`,
    silent > 0 && `${plural(silent, "case has", "cases have")} gone silent`,
    earlier.length > 0 && `${plural(earlier.length, "earlier failure is", "earlier failures are")} unresolved`,
  ].filter((part) => part !== false);
  const of = `of ${plural(total, "run")} in the latest builds`;
  const where = troubled && `, on ${troubled}`;
  if (total === 0) return { answer: "There are only experiment trials and excluded runs so far", detail: "" };
  const detail = others.length > 0 ? `${listInWords(others)}.` : "";
  if (failed > 0)
    return {
      answer: `${formatCount(failed)} ${of} failed${invalid > 0 ? ` and ${plural(invalid, "is", "are")} invalid` : ""}${where}`,
      detail,
    };
  if (invalid > 0)
    return { answer: `${formatCount(invalid)} ${of} ${invalid === 1 ? "is" : "are"} invalid${where}`, detail };
  const gates =
    unjudged === 0
      ? `${total === 1 ? "The one run" : `All ${formatCount(total)} runs`} in the latest builds passed`
      : `${formatCount(passed)} ${of} passed, and ${formatCount(unjudged)} had no gate to apply`;
  return others.length > 0 ? { answer: listInWords(others), detail: `${gates}.` } : { answer: gates, detail: "" };
}
