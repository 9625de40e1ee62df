import type { RunInputs } from "@/lib/domain/ingest/draft";
import type { Gate, JudgedRun } from "@/lib/domain/runs/run";
import type { Workflow } from "@/lib/domain/runs/test-id";

export type Ungated = Omit<JudgedRun, "gates" | "verdict" | "summary" | "warnings" | "gatedScore">;

export interface GateInput {
  run: Ungated;
  inputs: RunInputs;
  workflow: Workflow;
}

/** Null where the gate does not apply. */
export type GateResult = (Pick<Gate, "status" | "reason"> & Partial<Pick<Gate, "value" | "limit">>) | null;

/** (0.8 − 0.76) / 0.8 is a hair over 0.05 in floating point, and exactly 5% must pass. */
const ROUNDING = 1e-12;

export function isAbove(value: number, limit: number): boolean {
  return value > limit + ROUNDING;
}

export const DEFAULT_LIMITS = { minAccounted: 1, maxErrorRate: 0.05, maxAccuracyDrop: 0.05 };
