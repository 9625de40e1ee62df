import { z } from "zod";
import { gateShape, limitShape, positiveWhole, shortText, testId } from "./fields";

export const RULE_LIMITS = [
  "minAccounted",
  "maxErrorRate",
  "accuracyThreshold",
  "accuracyMetric",
  "maxAccuracyDrop",
] as const;

/** Limits and full sizes for posts that give none. A scope left out matches everything. */
export const newGateRuleSchema = z
  .strictObject({
    model: testId,
    hardware: shortText,
    test: testId.describe("A test id, or any part of one"),
    minAccounted: gateShape.minAccounted,
    maxErrorRate: gateShape.maxErrorRate,
    accuracyThreshold: gateShape.accuracyThreshold,
    accuracyMetric: gateShape.accuracyMetric,
    maxAccuracyDrop: gateShape.maxAccuracyDrop,
    ...limitShape,
    fullRequests: positiveWhole,
    fullSamples: positiveWhole,
  })
  .partial();
export type NewGateRule = z.infer<typeof newGateRuleSchema>;

export const gateRuleSchema = newGateRuleSchema.extend({ id: z.string() });
export type GateRule = z.infer<typeof gateRuleSchema>;
