/** Regressions as they are followed through a case's history. */

import type { RunSummary } from "@/lib/domain/runs/run";
import type { Judgement } from "./judgement";
import type { TriageState } from "./trends";

/** One fall in one metric of one case, from its first bad run until it is made good. */
export interface MetricRegression {
  metric: string;
  lastGood: RunSummary | null;
  firstBad: RunSummary;
  judgement: Judgement;
  /** Of the runs that were walked, those that stayed down. */
  runIds: string[];
  recoveredIn: RunSummary | null;
}

/** The episodes that began with one run. */
export interface Regression {
  firstBad: RunSummary;
  episodes: MetricRegression[];
  /** How many usable runs of the case came before it. */
  runsBefore: number;
}

/** What lists of regressions are grouped and ordered by. */
export interface RegressionRank {
  /** Its build, or its day where it has none. */
  onset: string;
  size: number;
  /** The position of the run by which every metric was back. */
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
  /** A position. */
  since: string;
  /** Oldest first, with the last few before `since`. */
  runs: RunSummary[];
  usableBefore: number;
  /** Those that began before `since` and had not recovered by then. */
  standing: Regression[];
}
