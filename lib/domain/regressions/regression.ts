/** Regressions as they are followed through a case's history. */

import type { RunSummary } from "@/lib/domain/runs/run";
import type { CaseDrop } from "./drop";
import type { Worsening } from "./judgement";
import type { FollowedRun } from "./readings";
import type { TriageState } from "./trends";

/**
 * What a run means for a regression is decided from this many runs on either side of it, and no others. So a change
 * to a history alters nothing further back than this, and the rest need not be read again.
 */
export const NEARBY_RUNS = 20;

/** A regression in one metric of one case, from its first bad run until it recovers. */
export interface MetricRegression<Run extends FollowedRun = RunSummary> extends Worsening {
  metric: string;
  lastGood: Run | null;
  firstBad: Run;
  recoveredIn: Run | null;
  /** Null while it may still be a blip. */
  confirmedIn: Run | null;
  /** It is confirmed after this many bad builds in a row, if nothing has confirmed it sooner. */
  buildsToConfirm: number;
  /** Set where it is too small or too slow for one run to show, and so was found, and is followed, over several. */
  drop?: Pick<CaseDrop, "recoveredAt" | "driftIds">;
  /** Later runs that were flagged at the same level. Before more was known, one of them may have been its first. */
  flagged: { id: string; position: string; build: string; value: number }[];
}

/** The metrics that regressed in one run. */
export interface Regression {
  firstBad: RunSummary;
  /** Those that are still worse first, then by size. */
  metrics: MetricRegression[];
  /** How many of the case's runs that count came before it. */
  runsBefore: number;
}

export interface ListedRegression extends Regression {
  state: TriageState;
  runsSince: number;
  acceptedAs: string[];
}

/** What lists of regressions are grouped and ordered by. */
export interface RegressionRank {
  /** Its day, where it has no build. */
  firstBadBuild: string;
  size: number;
  /** The position of the run by which every metric was back. */
  recoveredAt: string | null;
  /** The position of the run that confirmed it. */
  confirmedAt: string | null;
  /** An acceptance that lists any of these is of its present level. A new one lists the first. */
  acceptedAs: string[];
  /** The builds under which it may have been listed before. */
  laterBuilds: string[];
}

/** The regressions that share a first bad build and a state. One cause moves many cases, so they are triaged together. */
export interface RegressionGroup extends Pick<RegressionRank, "firstBadBuild" | "size"> {
  state: TriageState;
  startedAt: string;
  /** Whether any of its cases is. */
  confirmed: boolean;
}

/** What is true of all of a group's cases, however few of them are listed. */
export interface GroupExtent {
  caseCount: number;
  /** In both, that of the worst case comes first. */
  hardware: string[];
  /** The first few. */
  models: string[];
  modelCount: number;
  /** Of its worst case that a reviewer has accepted. Empty if there is none. */
  acceptedAs: string[];
}

/** A stretch of the runs that count in one case, up to its latest, and what it takes to follow regressions through it. */
export interface Stretch {
  /** A position, at least `NEARBY_RUNS` before the first run that changed. */
  since: string;
  /** Oldest first, with the `NEARBY_RUNS` before `since`. */
  runs: RunSummary[];
  runsBefore: number;
  /** Those that began before `since` and had not recovered by then, oldest first. */
  standing: Regression[];
  /** Those that had not ended by `since`. */
  drops: CaseDrop[];
}
