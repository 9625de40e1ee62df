/** As much of a run as it takes to tell its configuration. */
import { z } from "zod";
import type { BranchRole } from "@/lib/domain/runs/branches";
import { REASONS, type Reason } from "@/lib/domain/runs/counting";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { type Run, runRowSchema } from "@/lib/domain/runs/run";

/** Past this many runs a request is refused. Outside a study, those of earlier builds are not counted. */
export const MOST_RUNS = 20_000;

export const EXPLORED_PARTS = [
  ...CASE_FIELDS,
  "build",
  "branch",
  "image",
  "test",
  "experiment",
  "arm",
  "study",
  "bisect",
  "source",
  "loadTool",
  "lengthsMeasured",
  "startedAt",
  "verdict",
  "profile",
  "env",
  "labels",
  "pathParts",
  "gatedScore",
] as const;

export interface ExploredRun
  extends Pick<Run, (typeof EXPLORED_PARTS)[number] | "id" | "caseId" | "excluded" | "cutDown" | "receivedAt"> {
  branchRole: BranchRole;
  profileKey: string;
  /** Only those that were asked for. */
  metrics: Partial<Record<string, number | null>>;
  /** Only of a failed or invalid run. */
  summary: string | null;
}

export const leftOutSchema = runRowSchema.pick({ id: true, source: true, verdict: true }).extend({
  reason: z.enum(Object.keys(REASONS) as Reason[]),
  detail: z.string().nullable(),
});
export type LeftOutRun = z.infer<typeof leftOutSchema>;
