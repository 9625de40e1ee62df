/** What an explanation can name. It is apart from the schemas, so that pages need not load zod. */

export const CAUSES = [
  "workload",
  "queueing",
  "prefill",
  "prefix-cache",
  "decode",
  "speculation",
  "kv-pressure",
  "stall",
  "none",
  "unknown",
] as const;
export type Cause = (typeof CAUSES)[number];

export const CAUSE_LABELS: Record<Cause, string> = {
  workload: "Workload",
  queueing: "Queueing",
  prefill: "Prefill",
  "prefix-cache": "Prefix cache",
  decode: "Decode",
  speculation: "Speculation",
  "kv-pressure": "KV pressure",
  stall: "Stall",
  none: "No slower",
  unknown: "Cause unknown",
};

/** `first-token` is queueing and prefill together, where the files cannot part them. */
export const PHASES = ["queueing", "prefill", "first-token", "outside", "decode"] as const;
export type Phase = (typeof PHASES)[number];

export const PHASE_LABELS: Record<Phase, string> = {
  queueing: "Queueing",
  prefill: "Prefill",
  "first-token": "Queueing and prefill",
  outside: "Outside the engine",
  decode: "Decode",
};

export const TOPICS = [
  "change",
  "workload",
  "stall",
  "queueing",
  "prefill",
  "decode",
  "prefix-cache",
  "speculation",
  "kv-pressure",
  "sweep",
  "differences",
  "unrecorded",
] as const;
export type Topic = (typeof TOPICS)[number];
