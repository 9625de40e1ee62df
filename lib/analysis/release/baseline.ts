/** What a baseline holds, and what a revision changes. */

import { uniq } from "es-toolkit";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import type { BaselineSummary, ReleaseRun } from "@/lib/domain/release/baselines";
import type { ComparedCase, Comparison } from "@/lib/domain/release/comparison";
import { sideLabel } from "@/lib/domain/release/comparison-terms";
import { counts, countsFor } from "@/lib/domain/runs/counting";
import { isPresent } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";
import { capitalised, listInWords } from "@/lib/util/text";
import { bySettings, recordsSettings, settingsAgree, settingsNotRun } from "./by-settings";
import { type Pair, pairRuns } from "./pair";
import { shortenedAgainst, withSmokeRunsMarked } from "./references";

export interface Frozen {
  runs: ReleaseRun[];
  /** Kept, so that a case that failed in the base is still missed when it is dropped. */
  leftOut: ReleaseRun[];
  summary: BaselineSummary;
}

const caseCount = (runs: ReleaseRun[]): number => uniq(runs.map(({ caseId }) => caseId)).length;

function frozen(all: ReleaseRun[], change: string): Frozen {
  const [runs, leftOut] = [all.filter(counts("baseline")), all.filter((run) => !countsFor("baseline", run))];
  const hardware = uniq(runs.map((run) => run.hardware).filter(isPresent)).sort(compareHardware);
  return {
    runs,
    leftOut,
    summary: { cases: caseCount(runs), runs: runs.length, leftOut: leftOut.length, hardware, change },
  };
}

const froze = (runs: ReleaseRun[]): string => `Froze ${plural(caseCount(runs.filter(counts("baseline"))), "case")}`;

export function freeze(chosen: ReleaseRun[]): Frozen {
  const marked = withSmokeRunsMarked(chosen);
  return frozen(marked, froze(marked));
}

export interface Promotion extends Pick<Comparison, "excused" | "base" | "cases"> {
  /** Whether someone has accepted a case's regression as the new level. */
  isAccepted(of: ComparedCase): boolean;
}

/**
 * The head of a comparison as the next baseline. Whatever it has no numbers for keeps the base's runs, and so does a
 * regression that nobody accepted. Otherwise one waiver would hide its problem from every later review.
 */
export function promote(pairs: Pair[], { excused, base, cases, isAccepted }: Promotion): Frozen {
  const dropped = new Set(excused.filter(({ why }) => why !== "overwritten").map(({ key }) => key));
  const isHeldBack = (of: ComparedCase): boolean =>
    (of.problems.includes("regressed") && !isAccepted(of)) || of.problems.includes("invalid");
  const heldBack = new Set(cases.filter(isHeldBack).map(({ key }) => key));
  const parts = pairs
    .filter(({ key }) => !dropped.has(key))
    .map((pair) => {
      const references = pair.base.filter(counts("baseline"));
      const own = withSmokeRunsMarked(pair.head.map((run) => ({ ...run, cutDown: shortenedAgainst(run, references) })));
      const full = own.filter(counts("baseline"));
      if (own.length === 0) return { own, kept: pair.overwritten ? [] : pair.base };
      if (full.length === 0 || heldBack.has(pair.key))
        return { own: own.filter((run) => !full.includes(run)), kept: references };
      // A head that shares no serving settings with the base has replaced them.
      const sharesSettings = bySettings({ base: references, head: full }).some((sides) => sides.base.length > 0);
      const notRun = sharesSettings ? settingsNotRun(pair.base, full) : [];
      return {
        own,
        kept: pair.base.filter((run) => recordsSettings(run) && notRun.some((set) => settingsAgree(set, run))),
      };
    });
  const [own, kept] = [parts.flatMap((part) => part.own), uniq(parts.flatMap((part) => part.kept))];
  const keeping = kept.length > 0 ? `, and kept ${plural(caseCount(kept), "case")} from ${sideLabel(base)}` : "";
  return frozen([...own, ...kept], froze(own) + keeping);
}

/** A case, or one test of a case that has several, is replaced only by runs that give numbers. Null when `chosen` has none. */
export function revise(current: ReleaseRun[], chosen: ReleaseRun[]): Frozen | null {
  const pairs = pairRuns(current, withSmokeRunsMarked(chosen));
  const changed = pairs.filter(({ head }) => head.some(counts("baseline")));
  if (changed.length === 0) return null;
  const replaced = changed.filter(({ base }) => base.some(counts("baseline"))).length;
  const refused = pairs.filter(({ head }) => head.length > 0).length - changed.length;
  const change = listInWords(
    [
      changed.length > replaced ? `added ${plural(changed.length - replaced, "case")}` : null,
      replaced > 0 ? `replaced ${plural(replaced, "case")}` : null,
      refused > 0 ? `left out ${plural(refused, "case")} with no valid, full run` : null,
    ].filter(isPresent),
  );
  const runs = pairs.flatMap(({ base, head }) => (head.some(counts("baseline")) || base.length === 0 ? head : base));
  return frozen(uniq(runs), capitalised(change));
}
