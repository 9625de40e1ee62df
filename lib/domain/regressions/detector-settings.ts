/** What a team may tell the regression detector. */
import { z } from "zod";
import { shortText, testId } from "@/lib/domain/runs/fields";

const LEAST_CHANGE = "must be a fraction from 0.001 to 0.9 (0.05 for 5%)";

export const leastChangeSchema = z.strictObject({
  change: z.number(LEAST_CHANGE).min(0.001, LEAST_CHANGE).max(0.9, LEAST_CHANGE),
});

export const judgedApartSchema = z.strictObject({
  model: testId,
  hardware: shortText.nullable(),
  fact: shortText.regex(/^(?:env|label)\../, "must be env.KEY or label.KEY, such as label.node"),
});
export type JudgedApart = z.infer<typeof judgedApartSchema>;

export const detectorSettingsSchema = z.object({
  leastChanges: z.record(z.string(), z.number()).describe("By metric, or by a family of them such as ttft"),
  judgedApart: z.array(judgedApartSchema).describe("Runs that differ in such a fact have separate histories"),
});
export type DetectorSettings = z.infer<typeof detectorSettingsSchema>;
