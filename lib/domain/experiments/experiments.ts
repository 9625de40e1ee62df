/** A/B trials, and what they allow one to conclude. */
import { z } from "zod";
import { POINT_STATUSES } from "@/lib/domain/regressions/judgement";
import { ARMS } from "@/lib/domain/runs/arms";
import { findingSchema, runSchema } from "@/lib/domain/runs/run";

const maybeNumber = z.number().nullable();

const CONCLUSIONS = ["effect-supported", "not-reproduced", "no-effect", "inconclusive", "invalid"] as const;
export type Conclusion = (typeof CONCLUSIONS)[number];

const HEADLINES = [...CONCLUSIONS, "treatment-fails", "regressed", "may-have-regressed", "improved"] as const;
export type Headline = (typeof HEADLINES)[number];

const trialSchema = runSchema
  .pick({
    id: true,
    arm: true,
    startedAt: true,
    build: true,
    verdict: true,
    summary: true,
    requests: true,
    accuracyThreshold: true,
    excluded: true,
    cutDown: true,
  })
  .extend({
    number: z.number().describe("Its place in the order that the trials ran, from 1"),
    errorRate: maybeNumber,
    score: maybeNumber,
    cause: findingSchema
      .pick({ signature: true, message: true, role: true, file: true, line: true })
      .nullable()
      .describe("The initiating error"),
    flaws: z.array(z.string()).describe("Why it is no evidence"),
  });
export type Trial = z.infer<typeof trialSchema>;

const armSchema = z.object({
  arm: z.enum(ARMS),
  trials: z.number(),
  passed: z.number(),
  failed: z.number(),
  provenance: z
    .record(z.string(), z.array(z.string()))
    .describe("Each value seen of build, commit, image, env.KEY and profile.KEY"),
});
export type Arm = z.infer<typeof armSchema>;

const differenceSchema = z.object({
  metric: z.string(),
  control: z.number(),
  treatment: z.number(),
  change: maybeNumber.describe("Of the treatment's mean from the control's"),
  interval: z
    .object({ low: z.number(), high: z.number() })
    .nullable()
    .describe("95%, by Welch's t. Null with under two trials an arm"),
  status: z.enum(POINT_STATUSES).describe("Of the treatment: steady where the interval holds zero"),
  evidence: z
    .enum(["confirmed", "suggestive"])
    .nullable()
    .describe(
      "confirmed: beyond chance, allowing for all the metrics compared. suggestive: large, but only beyond its own interval",
    ),
});
export type MetricDifference = z.infer<typeof differenceSchema>;

const fisherSchema = z.object({
  p: z.number().describe("Two-sided"),
  oneSided: z.number().describe("In the direction seen"),
  trialsNeeded: maybeNumber.describe("For each arm, to bring p under 0.05 at the failure rates seen"),
  meaning: z.array(z.string()),
});
export type Fisher = z.infer<typeof fisherSchema>;

export const experimentSchema = z
  .object({
    name: z.string(),
    conclusion: z.enum(CONCLUSIONS).describe("Of the trials' passes and failures alone"),
    headline: z.enum(HEADLINES).describe("The worst true thing, whether of failures, accuracy or speed"),
    summary: z.string().describe("It begins with the headline, in words"),
    reasons: z.array(z.string()),
    subject: z.string().describe("The case that was tried, in words"),
    lastAt: z.string(),
    varies: z.array(z.string()),
    arms: z.array(armSchema),
    trials: z.array(trialSchema),
    fisher: fisherSchema.nullable().describe("Null for an invalid experiment"),
    differences: z.array(differenceSchema),
  })
  .meta({ id: "Experiment" });
export type Experiment = z.infer<typeof experimentSchema>;

export const experimentRowSchema = experimentSchema
  .pick({ name: true, conclusion: true, headline: true, summary: true, subject: true, lastAt: true })
  .extend({ trials: z.array(trialSchema.pick({ id: true, number: true, arm: true, verdict: true, excluded: true })) });
export type ExperimentRow = z.infer<typeof experimentRowSchema>;
