/** The runs of builds between a regression's last good and first bad one, and the range that they leave. */
import { z } from "zod";

const maybeText = z.string().nullable();
const maybeNumber = z.number().nullable();

export const STEP_VERDICTS = ["good", "bad", "skip"] as const;
export type StepVerdict = (typeof STEP_VERDICTS)[number];

const endSchema = z.object({ runId: z.string(), build: maybeText, commit: maybeText, startedAt: z.string() });

export const narrowedSchema = z
  .object({
    lastGood: endSchema.nullable(),
    firstBad: endSchema,
    commitRange: maybeText.describe("A link, when both have commits and Settings has the repository"),
    commits: maybeNumber.describe("How many commits may have caused it. With 1, that is the commit of firstBad"),
    summary: z.string().describe("The answer, in one sentence"),
  })
  .meta({ id: "NarrowedRange" });
export type Narrowed = z.infer<typeof narrowedSchema>;

const stepSchema = endSchema.extend({
  runIds: z.array(z.string()).describe("All the runs of this commit. Repeats give their median"),
  verdict: z.enum(STEP_VERDICTS),
  reason: z.string(),
  otherCase: z.boolean().describe("Whether it has results, and none of a case that regressed"),
  reading: z
    .object({
      caseId: z.string(),
      metric: z.string(),
      value: z.number(),
      good: z.number(),
      bad: z.number(),
      share: z.number().describe("0 at the good level, and 1 at the bad"),
    })
    .nullable(),
});
export type Step = z.infer<typeof stepSchema>;

export const bisectionSchema = z.object({
  name: z.string().describe("The regression's first bad build, which a run gives as `bisect`"),
  lastGood: endSchema.nullable().describe("In the history of its worst case"),
  firstBad: endSchema,
  narrowed: narrowedSchema.nullable().describe("Null until a run has narrowed it"),
  steps: z.array(stepSchema).describe("The earliest commit first, where that is known"),
  cautions: z.array(z.string()),
});
export type Bisection = z.infer<typeof bisectionSchema>;
