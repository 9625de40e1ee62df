import type { KnownNoise } from "@/lib/domain/regressions/judgement";
import type { Metrics } from "@/lib/domain/runs/metrics";
import type { Run } from "@/lib/domain/runs/run";

/** A run, with what is known of how its numbers vary. */
export interface Subject extends Omit<Run, "url"> {
  /** As the detector knew it when the run started. */
  noise: KnownNoise | null;
  /** Runs of its case with its serving settings, oldest first. It is among them if it counts. */
  repeats: { id: string; metrics: Metrics }[];
}

export type Named = Subject & { name: string };
