/** The gates, in the order that a run lists those it passed. `lib/analysis/gates/apply-gates.ts` says what each checks. */
export const GATE_LABELS = {
  outcome: "Outcome",
  logs: "Logs",
  error_rate: "Error rate",
  accounting: "Accounting",
  liveness: "Liveness",
  accuracy: "Accuracy",
  accuracy_drop: "Accuracy drop",
  limits: "Limits",
  artifacts: "Artifacts",
};

export const GATE_NAMES = Object.keys(GATE_LABELS) as (keyof typeof GATE_LABELS)[];
