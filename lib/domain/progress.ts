import type { Gate } from "./run";

/** What a run's files show of its server's progress. Runs of the first release have none until they are reparsed. */
export interface ProgressFacts {
  liveness: Pick<Gate, "status" | "reason"> | null;
  /** Which result is lost or was not read, in words. */
  lostResult: string | null;
  /** The models that its scores name. */
  scoredModels: string[];
}
