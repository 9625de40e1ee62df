import { z } from "zod";
import { queryText } from "@/lib/domain/api/queries";
import { runFilterSchema, valuesSchema } from "@/lib/domain/runs/filters";
import { measureSchema } from "@/lib/domain/studies/study";
import { limitsQuery } from "./limits-query";
import { NONE } from "./none";
import { leftOutSchema } from "./runs";

export const MOST_POINTS = 10_000;
const MOST_KEYS = 40;
const ANY = "Any field, profile.KEY, env.KEY, label.KEY or metric";
const keyList = z
  .string()
  .max(4000)
  .refine((keys) => keys.split(",").length <= MOST_KEYS, `must be ${MOST_KEYS} at most`);
const better = z.enum(["higher", "lower"], "must be higher or lower");

export const exploreQuerySchema = runFilterSchema.extend({
  x: queryText.optional().describe(`${ANY}. By default, whatever suits what varies`),
  y: queryText.optional().describe(`${ANY}. By default throughput, and per GPU where the sizes differ`),
  by: keyList.optional().describe("What each point's group has, with commas"),
  color: keyList.optional().describe(`What to colour by, with commas, or ${NONE}. By default, by`),
  facet: keyList.optional().describe(`What each panel shares, with commas, or ${NONE}`),
  better: better.optional().describe("Which y is best, where the metric does not say or is to be overruled"),
  limits: limitsQuery,
});
export type ExploreQuery = z.infer<typeof exploreQuerySchema>;

const value = valuesSchema.valueType;

const pointSchema = z
  .object({
    runIds: z.array(z.string()).describe("Its repeats, oldest first"),
    source: z.string().nullable().describe("The path of the latest"),
    x: value,
    y: value,
    group: valuesSchema.describe("Of each name in by"),
    meets: z.boolean().describe("Whether its medians are within every limit"),
    unmet: z.array(z.string()).describe("The limits that it is past or has no value for, such as max.ttft.p99"),
    values: valuesSchema.describe("Of whatever varies or was named"),
    measures: z.record(z.string(), measureSchema.optional()),
    failed: z.number().describe("Its failed and invalid runs, which are in no median"),
    color: z.number().describe("Its place in colors"),
    panel: z.number().describe("Its place in panels"),
    curve: z.number().describe("Shared by the points that differ only in along"),
    leads: z.boolean().describe("Whether it is the best of its panel"),
    onFrontier: z.boolean().describe("It meets the limits, and none in its panel that does is better on both axes"),
  })
  .meta({ id: "ExplorePoint" });
export type Point = z.infer<typeof pointSchema>;

const effectSchema = z.object({
  key: z.string(),
  with: z.array(z.string()).describe("What changes only together with it, and so cannot be told from it"),
  finding: z
    .enum(["matters", "depends", "no-clear-effect", "cannot-tell"])
    .describe("Of the pairs of configurations that differ in it alone"),
  reason: z.string(),
  contrast: z
    .object({
      from: value.describe("Its worst value"),
      to: value.describe("Its best value"),
      pairs: z.number(),
      change: z.number().describe("The median over the pairs, of y"),
      least: z.number(),
      most: z.number(),
    })
    .nullable(),
});
export type Effect = z.infer<typeof effectSchema>;

const viewSchema = z.object({
  x: z.string(),
  y: z.string(),
  color: z.array(z.string()),
  facet: z.array(z.string()),
  better: better.nullable().describe("Null where no y is best"),
});
export type View = z.infer<typeof viewSchema>;

const categories = z
  .array(value)
  .nullable()
  .describe("Its values in order, unless they are numbers or times. Null is one too");

export const explorationSchema = z.object({
  points: z.array(pointSchema).describe("One for each configuration. Those that meet the limits first, the best first"),
  best: pointSchema.nullable(),
  failedPoints: z.array(pointSchema).describe("Configurations whose every run failed, by the requests that finished"),
  summary: z.string(),
  notes: z.array(z.string()).describe("What qualifies the summary"),
  warnings: z.array(z.string()),
  subject: z.string().describe("What all its runs share, in words"),
  view: viewSchema.describe("As asked, or else as chosen"),
  tradeOff: z.string().nullable().describe("An x against which y has a frontier"),
  along: z.string().nullable().describe("What the curves run along"),
  categories: z.object({ x: categories, y: categories }),
  colors: z.array(z.string()),
  panels: z.array(z.string()),
  varies: z.array(z.string()).describe("What tells the configurations apart"),
  measures: z.array(z.string()).describe("What the points have medians of, y first"),
  effects: z.array(effectSchema).describe("Of each of varies on y, the largest first"),
  leftOut: z.array(leftOutSchema),
});
export type Exploration = z.infer<typeof explorationSchema>;
