/** What a baseline holds, and what a revision changes. */
import type { BaselineSummary } from "@/lib/domain/baselines";
import { isPresent, unique } from "@/lib/domain/collections";
import { type Comparison, sideLabel } from "@/lib/domain/comparison";
import { plural } from "@/lib/domain/display";
import { compareHardware } from "@/lib/domain/hardware-order";
import type { BriefRun } from "@/lib/domain/run";
import { isReference } from "@/lib/domain/soundness";
import { capitalised, listInWords } from "@/lib/domain/text";
import { cutDownAgainst } from "./judge-pair";
import { type Pair, pairRuns } from "./pair";
import { withSmokeRunsMarked } from "./references";

export interface Frozen {
  runs: BriefRun[];
  /** Kept, so that a case that failed in the base is still missed when it is dropped. */
  leftOut: BriefRun[];
  summary: BaselineSummary;
}

const caseCount = (runs: BriefRun[]): number => unique(runs.map(({ caseId }) => caseId)).length;

function frozen(all: BriefRun[], change: string): Frozen {
  const [runs, leftOut] = [all.filter(isReference), all.filter((run) => !isReference(run))];
  const hardware = unique(runs.map((run) => run.hardware).filter(isPresent)).sort(compareHardware);
  return {
    runs,
    leftOut,
    summary: { cases: caseCount(runs), runs: runs.length, leftOut: leftOut.length, hardware, change },
  };
}

const froze = (runs: BriefRun[]): string => `Froze ${plural(caseCount(runs.filter(isReference)), "case")}`;

export function freeze(chosen: BriefRun[]): Frozen {
  const marked = withSmokeRunsMarked(chosen);
  return frozen(marked, froze(marked));
}

/**
 * The head of a comparison as the next baseline. A case that it has no numbers for keeps the base's runs, or one
 * waiver would drop that case from every later review.
 */
export function promote(pairs: Pair[], { excused, base }: Pick<Comparison, "excused" | "base">): Frozen {
  const dropped = new Set(excused.filter(({ why }) => why !== "overwritten").map(({ key }) => key));
  const parts = pairs
    .filter(({ key }) => !dropped.has(key))
    .map((pair) => {
      const references = pair.base.filter(isReference);
      const own = withSmokeRunsMarked(pair.head.map((run) => ({ ...run, cutDown: cutDownAgainst(run, references) })));
      const wanted = !own.some(isReference) && !pair.overwritten;
      return { own, kept: wanted ? pair.base.filter((run) => own.length === 0 || isReference(run)) : [] };
    });
  const [own, kept] = [parts.flatMap((part) => part.own), parts.flatMap((part) => part.kept)];
  const keeping = kept.length > 0 ? `, and kept ${plural(caseCount(kept), "case")} from ${sideLabel(base)}` : "";
  return frozen([...own, ...kept], froze(own) + keeping);
}

/** A case is replaced only by runs that give numbers. Null when `chosen` has none. */
export function revise(current: BriefRun[], chosen: BriefRun[]): Frozen | null {
  const pairs = pairRuns(current, withSmokeRunsMarked(chosen));
  const changed = pairs.filter(({ head }) => head.some(isReference));
  if (changed.length === 0) return null;
  const replaced = changed.filter(({ base }) => base.some(isReference)).length;
  const refused = pairs.filter(({ head }) => head.length > 0).length - changed.length;
  const change = listInWords(
    [
      changed.length > replaced ? `added ${plural(changed.length - replaced, "case")}` : null,
      replaced > 0 ? `replaced ${plural(replaced, "case")}` : null,
      refused > 0 ? `left out ${plural(refused, "case")} with no sound, full run` : null,
    ].filter(isPresent),
  );
  const runs = pairs.flatMap(({ base, head }) => (head.some(isReference) || base.length === 0 ? head : base));
  return frozen(runs, capitalised(change));
}
