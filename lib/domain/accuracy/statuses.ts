/** Worst first. */
export const EVAL_STATUSES = [
  "below",
  "dropped",
  "failed",
  "invalid",
  "unscored",
  "meets",
  "ungated",
  "shortened",
] as const;
export type EvalStatus = (typeof EVAL_STATUSES)[number];

export function isProblem(status: EvalStatus): boolean {
  return EVAL_STATUSES.indexOf(status) < EVAL_STATUSES.indexOf("meets");
}
