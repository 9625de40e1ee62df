import type { Verdict } from "./run";

/** What people read in place of the API's names. */
export const VERDICT_LABELS: Record<Verdict, string> = {
  pass: "Pass",
  fail: "Fail",
  invalid: "Invalid",
  unjudged: "No checks",
};
