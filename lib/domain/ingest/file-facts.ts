import type { Gate } from "@/lib/domain/runs/run";

/** What a run's gates and warnings need to know of its files. Runs of the first release have none until they are reparsed. */
export interface FileFacts {
  liveness: Pick<Gate, "status" | "reason"> | null;
  /** Requests that a timed load cut off at its end. */
  unanswered: number;
  /** Which result is lost or was not read, in words. */
  lostResult: string | null;
  /** The models that its scores name. */
  scoredModels: string[];
  /** Whether its tool draws lengths from a range below the setting, so that their mean says nothing. */
  drawsShorterLengths: boolean;
  forcedOutputTokens: number;
}
