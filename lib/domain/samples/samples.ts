/** A run's answers question by question, and those that changed between two runs. */
import { z } from "zod";
import { listOf, pageQuery, queryText, queryWhole } from "@/lib/domain/api/queries";
import { RESULTS } from "./marks";

const maybeText = z.string().nullable();

const measureShape = { task: z.string(), filter: z.string(), metric: z.string() };
export type Measure = Record<keyof typeof measureShape, string>;

const rowShape = { ...measureShape, group: maybeText.describe("The group that it is a member of") };

const resultsSchema = z
  .record(z.enum(RESULTS), z.number())
  .describe("Each question is in one: wrong is what is left once the empty, cut off and not extracted are taken out");
export type Results = z.infer<typeof resultsSchema>;

const notesShape = {
  graded: z.array(z.string()).describe("The metrics that are left out for being more than right or wrong, such as f1"),
  warnings: z.array(z.string()),
};

const taskResultsSchema = z.object({ ...rowShape, questions: z.number(), results: resultsSchema });
export type TaskResults = z.infer<typeof taskResultsSchema>;

export const runSamplesSchema = z.object({
  tasks: z.array(taskResultsSchema),
  groups: z.array(taskResultsSchema).describe("The tasks of each group, such as mmlu, taken together"),
  ...notesShape,
});
export type SampleSummary = z.infer<typeof runSamplesSchema>;

export const pairedTestSchema = z.object({
  compared: z.number().describe("Questions that both runs answered"),
  lost: z.number().describe("Those that went from right to wrong"),
  gained: z.number().describe("Those that went from wrong to right"),
  p: z.number().describe("McNemar's exact two-sided test"),
});

const taskChangesSchema = z.object({
  ...rowShape,
  ...pairedTestSchema.shape,
  status: z.enum(["regressed", "improved", "steady"]).describe("By p, allowing for how many rows there are"),
  base: resultsSchema,
  head: resultsSchema,
  lostAs: resultsSchema.describe("What the head made of the lost questions"),
  promptsDiffer: z.number().describe("Compared questions whose prompt or target differs"),
  documentsDiffer: z.number().describe("Numbers that stand for another question in each run. They are not compared"),
});
export type TaskChanges = z.infer<typeof taskChangesSchema>;

const runRef = z
  .string("must be run:ID")
  .max(600, "must be 600 characters at most")
  .regex(/^run:\s*\S/, "must be run:ID");
export const sampleChangesQuerySchema = z.object({ base: runRef.describe("run:ID"), head: runRef.describe("run:ID") });
export type SampleChangesQuery = z.infer<typeof sampleChangesQuerySchema>;

export const sampleChangesSchema = z.object({
  summary: z.string().describe("The answer, in one sentence"),
  leading: z.object(measureShape).nullable().describe("The row that the summary is about"),
  tasks: z.array(taskChangesSchema),
  groups: z.array(taskChangesSchema).describe("The tasks of each group, such as mmlu, taken together"),
  ...notesShape,
});
export type SampleChanges = z.infer<typeof sampleChangesSchema>;

const questionSchema = z.object({
  task: z.string(),
  docId: z.number(),
  question: maybeText.describe("Null, as all its text is, once retention has dropped the file"),
  target: maybeText,
});

const answerSchema = z.object({
  result: z.enum(RESULTS),
  prompt: maybeText,
  outputs: z.array(z.string()).describe("Several where the task repeats a question. A very long one loses its middle"),
  extracted: maybeText.describe("What the filter made of the output, or the choice that the model made"),
  choices: z.array(z.object({ text: z.string(), logLikelihood: z.number().nullable(), chosen: z.boolean() })),
});
export type Answer = z.infer<typeof answerSchema>;

/** One line of a samples file, for a person to read. */
export type SampleText = Pick<z.infer<typeof questionSchema>, "question" | "target"> & Omit<Answer, "result">;

const listQuery = pageQuery.extend({
  limit: queryWhole(1, 100).default(20),
  task: queryText.describe("A task or a group"),
  filter: queryText,
  metric: queryText,
});

export const questionsQuerySchema = listQuery.extend({
  result: z
    .enum(RESULTS, `must be one of ${RESULTS.join(", ")}`)
    .optional()
    .describe("By default, all but the right"),
});
export type QuestionsQuery = z.infer<typeof questionsQuerySchema>;
export const questionsSchema = listOf(questionSchema.extend({ answer: answerSchema })).extend({ total: z.number() });
export type Questions = z.infer<typeof questionsSchema>;

export const changedQuestionsQuerySchema = listQuery.extend({
  ...sampleChangesQuerySchema.shape,
  change: z.enum(["lost", "gained"], "must be lost or gained").default("lost"),
});
export type ChangedQuestionsQuery = z.infer<typeof changedQuestionsQuerySchema>;
export const changedQuestionsSchema = listOf(
  questionSchema.extend({ base: answerSchema, head: answerSchema, promptDiffers: z.boolean() }),
).extend({ total: z.number() });
export type ChangedQuestions = z.infer<typeof changedQuestionsSchema>;
