import type { RunSummary } from "@/lib/domain/runs/run";

/** What the detector reads of a run's summary. */
export const READ_BY_DETECTOR = [
  "test",
  "build",
  "startedAt",
  "isl",
  "osl",
  "experiment",
  "study",
  "bisect",
  "verdict",
  "profile",
  "metrics",
  "gatedScore",
  "size",
  "fullSize",
] as const;

export type Readings = Pick<RunSummary, (typeof READ_BY_DETECTOR)[number]>;

/** A run as the detector reads it. Of its metrics, it may have only the headline ones. */
export type RunReadings = Readings &
  Pick<RunSummary, "id" | "caseId" | "position" | "branchRole" | "excluded" | "judgedWith"> &
  Partial<Pick<RunSummary, "judgements" | "peerNoise" | "noise">>;

/** What following a case's regressions reads of a run. */
export type FollowedRun = RunReadings & Pick<RunSummary, "judgements" | "commit" | "image" | "env">;
