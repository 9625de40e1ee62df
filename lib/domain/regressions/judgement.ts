import { z } from "zod";
import type { StandingFor } from "@/lib/domain/runs/counting";
import type { SettingsMap } from "@/lib/domain/runs/fields";
import type { Metrics } from "@/lib/domain/runs/metrics";

export const POINT_STATUSES = ["regressed", "improved", "steady", "unjudged"] as const;
export type PointStatus = (typeof POINT_STATUSES)[number];

/** One value held against the runs of its case that started earlier. */
export const judgementSchema = z
  .object({
    metric: z.string(),
    status: z.enum(POINT_STATUSES),
    value: z.number(),
    reference: z.number().nullable(),
    change: z.number().nullable(),
    limit: z.number().nullable().describe("How much worse than the reference the value may be"),
    basis: z.number().describe("How many earlier runs it rests on"),
    explanation: z.string(),
  })
  .meta({ id: "Judgement" });
export type Judgement = z.infer<typeof judgementSchema>;

/** A value that is worse than its reference by more than its limit. */
export interface Worsening {
  value: number;
  reference: number;
  change: number;
  limit: number;
}

/** The run-to-run spread of similar cases, by metric: a standard deviation of log values, and how many steps gave it. */
export type PeerNoise = Record<string, { spread: number; steps: number }>;

export interface Noise {
  /** The run-to-run standard deviation of log values. */
  spread: number;
  /** What makes up for a short history. */
  leansOn: "peers" | "default" | null;
  /** The least limit, as a difference of logs. Without it, the metric's starting one applies. */
  floor?: number;
}

/** For each metric of a run that can be a headline one, its case's noise as it was known when the run started. */
export type KnownNoise = Record<string, Noise>;

/** What the team's settings made of a run when it was judged. Most boards have none. */
export interface JudgedWith {
  /** Runs of different modes are never held against one another. */
  mode?: string;
  /** By metric or family. */
  leastChanges?: Record<string, number>;
}

/** What judging a history needs to know of a run. */
export interface HistoryRun extends StandingFor<"history"> {
  id: string;
  /** See `positionOf`. */
  position: string;
  test?: string | null;
  build?: string | null;
  judgedWith?: JudgedWith;
  profile: SettingsMap;
  metrics: Metrics;
  /** The gated score. It is judged under the metric key `score`. */
  score: {
    task: string;
    filter: string | null;
    metric: string;
    value: number | null;
    stderr: number | null;
    samples: number | null;
    limit?: number;
    lowerIsBetter?: boolean;
  } | null;
  /** How many requests were recorded. */
  requests: number | null;
  /** The test's registered sizes when the run was posted. */
  fullSize: { requests: number | null; samples: number | null };
  /** From runs of similar cases that started before this one. Null until looked up. */
  peerNoise: PeerNoise | null;
  noise?: KnownNoise;
}
