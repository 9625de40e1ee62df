/** Apart from the schemas, so that a page can use these without loading zod. */

/** Worst first. */
export const PROBLEMS = ["failed", "regressed", "invalid", "missing", "incomparable"] as const;
export type ProblemKind = (typeof PROBLEMS)[number];

/** Worst first. */
export const CASE_STATUSES = [...PROBLEMS, "new", "improved", "steady"] as const;
export type CaseStatus = (typeof CASE_STATUSES)[number];

/** Worst first. */
export const COVERAGE_STATES = ["missing", "skipped", "waived", "not-applicable", "ran"] as const;
export type CoverageState = (typeof COVERAGE_STATES)[number];

export const CURVE_METRICS = ["output_throughput", "ttft.p50", "tpot.p50"] as const;

export const BOUNDS = ["gte", "gt", "lte", "lt", "eq", "neq"] as const;
export type Bound = (typeof BOUNDS)[number];

export const WAIVER_STATES = ["passing", "expired", "active"] as const;
export type WaiverState = (typeof WAIVER_STATES)[number];

export const USUAL_WAIVER_DAYS = 30;
