/** Regressions as they are followed through a case's history. */
import type { Judgement } from "./judgement";
import type { BriefRun } from "./run";
import type { TriageState } from "./trends";

/** One fall in one metric of one case, from its first bad run until it is made good. */
export interface Episode {
  metric: string;
  lastGood: BriefRun | null;
  firstBad: BriefRun;
  judgement: Judgement;
  /** Of the runs that were walked, those that stayed down. */
  runIds: string[];
  recoveredIn: BriefRun | null;
}

/** The episodes that began with one run. */
export interface Regression {
  firstBad: BriefRun;
  episodes: Episode[];
  /** How many usable runs of the case came before it. */
  runsBefore: number;
}

/** What lists of regressions are grouped and ordered by. */
export interface RegressionRank {
  /** Its build, or its day where it has none. */
  onset: string;
  size: number;
  recoveredAt: string | null;
}

/** The regressions of one onset in one state, without their cases. */
export interface ItemHead extends Pick<RegressionRank, "onset" | "size"> {
  state: TriageState;
  startedAt: string;
}

/** What is true of all of an item's cases, however few of them are listed. */
export interface ItemExtent {
  caseCount: number;
  /** In both, that of the worst case comes first. */
  hardware: string[];
  /** The first few. */
  models: string[];
  modelCount: number;
}

/** A stretch of one case's usable runs, up to its latest, and what it takes to follow regressions through it. */
export interface Stretch {
  /** Epoch milliseconds. */
  since: number;
  /** Oldest first, with the last few before `since`. */
  runs: BriefRun[];
  usableBefore: number;
  /** Those that began before `since` and had not recovered by then. */
  standing: Regression[];
}
