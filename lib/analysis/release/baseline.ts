/** What a baseline holds, and what a revision changes. */

import { uniq } from "es-toolkit";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import type { BaselineSummary } from "@/lib/domain/release/baselines";
import type { Comparison } from "@/lib/domain/release/comparison";
import { sideLabel } from "@/lib/domain/release/comparison-terms";
import { counts, countsFor } from "@/lib/domain/runs/counting";
import type { RunSummary } from "@/lib/domain/runs/run";
import { isPresent } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";
import { capitalised, listInWords } from "@/lib/util/text";
import { shortenedAgainst } from "./judge-pair";
import { type Pair, pairRuns } from "./pair";
import { withSmokeRunsMarked } from "./references";

export interface Frozen {
  runs: RunSummary[];
  /** Kept, so that a case that failed in the base is still missed when it is dropped. */
  leftOut: RunSummary[];
  summary: BaselineSummary;
}

const caseCount = (runs: RunSummary[]): number => uniq(runs.map(({ caseId }) => caseId)).length;

function frozen(all: RunSummary[], change: string): Frozen {
  const [runs, leftOut] = [all.filter(counts("baseline")), all.filter((run) => !countsFor("baseline", run))];
  const hardware = uniq(runs.map((run) => run.hardware).filter(isPresent)).sort(compareHardware);
  return {
    runs,
    leftOut,
    summary: { cases: caseCount(runs), runs: runs.length, leftOut: leftOut.length, hardware, change },
  };
}

const froze = (runs: RunSummary[]): string => `Froze ${plural(caseCount(runs.filter(counts("baseline"))), "case")}`;

export function freeze(chosen: RunSummary[]): Frozen {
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
      const references = pair.base.filter(counts("baseline"));
      const own = withSmokeRunsMarked(pair.head.map((run) => ({ ...run, cutDown: shortenedAgainst(run, references) })));
      const wanted = !own.some(counts("baseline")) && !pair.overwritten;
      return { own, kept: wanted ? pair.base.filter((run) => own.length === 0 || countsFor("baseline", run)) : [] };
    });
  const [own, kept] = [parts.flatMap((part) => part.own), parts.flatMap((part) => part.kept)];
  const keeping = kept.length > 0 ? `, and kept ${plural(caseCount(kept), "case")} from ${sideLabel(base)}` : "";
  return frozen([...own, ...kept], froze(own) + keeping);
}

/** A case is replaced only by runs that give numbers. Null when `chosen` has none. */
export function revise(current: RunSummary[], chosen: RunSummary[]): Frozen | null {
  const pairs = pairRuns(current, withSmokeRunsMarked(chosen));
  const changed = pairs.filter(({ head }) => head.some(counts("baseline")));
  if (changed.length === 0) return null;
  const replaced = changed.filter(({ base }) => base.some(counts("baseline"))).length;
  const refused = pairs.filter(({ head }) => head.length > 0).length - changed.length;
  const change = listInWords(
    [
      changed.length > replaced ? `added ${plural(changed.length - replaced, "case")}` : null,
      replaced > 0 ? `replaced ${plural(replaced, "case")}` : null,
      refused > 0 ? `left out ${plural(refused, "case")} with no sound, full run` : null,
    ].filter(isPresent),
  );
  const runs = pairs.flatMap(({ base, head }) => (head.some(counts("baseline")) || base.length === 0 ? head : base));
  return frozen(runs, capitalised(change));
}
