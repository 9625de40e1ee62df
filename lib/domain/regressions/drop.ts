/** What several nights, or several cases of a sweep, show that one run does not. */
import type { HistoryRun, Judgement, Worsening } from "./judgement";

export interface SweepRun extends HistoryRun {
  caseId: string;
  /** Its input and output lengths. */
  workload: string;
  /** Only those that regressed are needed. */
  judgements: Judgement[];
}

/** One case's part in a drop. Times are positions. */
export interface DropMember {
  caseId: string;
  /** Which of the case's runs it is about, where several tests, settings or modes share the case. */
  track: { settings: string; test: string | null; mode: string };
  firstBadId: string;
  firstBadAt: string;
  /** It stays as it is, however long the drop lasts. */
  reference: number;
  /** Where the case stood when the drop was confirmed, and each time that it had grown. */
  levels: { seenAt: string; runId: string; value: number }[];
  recovery: { at: string; seenAt: string } | null;
}

/** A loss in one metric of a sweep, or of one of its cases alone. */
export interface Drop {
  metric: string;
  /** A sudden one is large, and is seen in one night. It only confirms what its runs were flagged for. */
  kind: "sudden" | "step" | "drift";
  beganAt: string;
  confirmedAt: string;
  /** A difference of logs. */
  limit: number;
  /** Every case that it was judged from, including any that did not move. */
  members: DropMember[];
}

/** A drop as one case has it. */
export interface CaseDrop extends Worsening {
  metric: string;
  isSudden: boolean;
  firstBadId: string;
  firstBadAt: string;
  confirmedInId: string;
  recoveredAt: string | null;
  /** For a drift, the runs that showed it at its present size, latest first. Empty for a step. */
  driftIds: string[];
}
