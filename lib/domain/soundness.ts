import type { Verdict } from "./run";

/** Whether a run's numbers can be believed: no gate failed, and none lacked its evidence. */
export function isSound({ verdict }: { verdict: Verdict }): boolean {
  return verdict === "pass" || verdict === "unjudged";
}

/** Whether a run's numbers may stand for its case, in a baseline, a comparison or a chart. */
export function isReference(run: { verdict: Verdict; cutDown: string | null }): boolean {
  return isSound(run) && run.cutDown === null;
}
