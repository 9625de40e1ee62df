import { sumBy } from "es-toolkit";
import type { Overview } from "@/lib/domain/overview/overview";
import type { Verdict } from "@/lib/domain/runs/run";
import { formatCount, plural } from "@/lib/util/display";
import { capitalised, listInWords } from "@/lib/util/text";

function describeGap({ build, hardware, planned }: Overview["gaps"][number]): string {
  return `build ${build} ${planned > 0 ? "has no results yet" : "selected no tests"}${hardware ? ` on ${hardware}` : ""}`;
}

/** Says "passed" only of runs that did: one with no checks is counted apart. */
export function overviewHeadline(
  { latest, gaps, earlier, unresolved }: Overview,
  open: number,
  stopped: number,
): { answer: string; detail: string } {
  const count = (verdict: Verdict): number => sumBy(latest, ({ counts }) => counts[verdict]);
  const [passed, failed, invalid, unchecked] = [count("pass"), count("fail"), count("invalid"), count("unjudged")];
  const total = passed + failed + invalid + unchecked;
  const troubled = listInWords(
    latest.filter(({ counts }) => counts.fail + counts.invalid > 0).flatMap(({ hardware }) => hardware ?? []),
  );
  const others = [
    ...gaps.slice(0, 1).map(describeGap),
    earlier.length > 0 &&
      `${plural(unresolved, "failure is", "failures are")} unresolved${unresolved > earlier.length ? " in all" : ""}`,
    open > 0 && `${plural(open, "regression is", "regressions are")} open`,
    stopped > 0 && `${plural(stopped, "case has", "cases have")} stopped reporting`,
  ].filter((part) => part !== false);
  const of = `of ${plural(total, "run")} in the latest builds`;
  const where = troubled && `, on ${troubled}`;
  const trouble = capitalised(listInWords(others));
  if (total === 0)
    return { answer: trouble || "There are only trials, shortened runs and excluded runs so far", detail: "" };
  const detail = trouble && `${trouble}.`;
  if (failed > 0)
    return {
      answer: `${formatCount(failed)} ${of} failed${invalid > 0 ? ` and ${plural(invalid, "is", "are")} invalid` : ""}${where}`,
      detail,
    };
  if (invalid > 0)
    return { answer: `${formatCount(invalid)} ${of} ${invalid === 1 ? "is" : "are"} invalid${where}`, detail };
  const gates =
    unchecked === 0
      ? `${total === 1 ? "The one run" : `All ${formatCount(total)} runs`} in the latest builds passed`
      : `${formatCount(passed)} ${of} passed, and ${formatCount(unchecked)} had no checks`;
  return trouble ? { answer: trouble, detail: `${gates}.` } : { answer: gates, detail: "" };
}
