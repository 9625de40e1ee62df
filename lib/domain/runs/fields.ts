import { isEqual, pickBy } from "es-toolkit";
import { z } from "zod";
import { ARMS } from "./arms";

export const KINDS = ["perf", "stress", "accuracy"] as const;
const OUTCOMES = ["passed", "failed", "skipped", "error", "timeout"] as const;
export type Kind = (typeof KINDS)[number];
export type Outcome = (typeof OUTCOMES)[number];

const INT32_MAX = 2 ** 31 - 1;

export const shortText = z
  .string("must be text")
  .trim()
  .min(1, "must not be empty")
  .max(200, "must be 200 characters at most");
export const longText = z
  .string("must be text")
  .trim()
  .min(1, "must not be empty")
  .max(2000, "must be 2,000 characters at most");
export const testId = z
  .string("must be text")
  .trim()
  .min(1, "must not be empty")
  .max(600, "must be 600 characters at most");
export const webLink = z.url({ protocol: /^https?$/, error: "must be an http or https link" }).max(2000);
export const instant = z.iso
  .datetime({ offset: true, abort: true, error: "must be an ISO 8601 time, such as 2026-05-13T21:26:17Z" })
  .refine((time) => Date.parse(time) >= 0 && Date.parse(time) < Date.UTC(9999, 0), "must be between 1970 and 9998");

const wholeFrom = (least: number): z.ZodNumber => {
  const error = `must be a whole number from ${least} to ${INT32_MAX.toLocaleString("en-US")}`;
  return z.number(error).int(error).min(least, error).max(INT32_MAX, error);
};
export const positiveWhole = wholeFrom(1);
export const wholeCount = wholeFrom(0);
const FRACTION = "must be a fraction from 0 to 1 (0.05 for 5%)";
const fraction = z.number(FRACTION).min(0, FRACTION).max(1, FRACTION);
const oneOf = <const T extends readonly string[]>(values: T) => z.enum(values, `must be one of ${values.join(", ")}`);
const textList = z.array(z.string().min(1).max(500)).max(200);

const settingValue = z.union([z.string().max(4000), z.number(), z.boolean()]);
const settingsMap = z.record(z.string().min(1).max(200), settingValue);
export type SettingsMap = z.infer<typeof settingsMap>;

export const caseShape = {
  kind: oneOf(KINDS).describe("perf, stress or accuracy"),
  model: testId.describe("the model served: a name, hub name or path"),
  hardware: shortText.describe("the GPU, such as GB300"),
  gpus: positiveWhole.describe("GPUs over all workers"),
  framework: shortText.describe("the serving stack, such as trtllm"),
  precision: shortText.describe("such as fp8"),
  topology: shortText.describe("such as tp4-ep4 or ctx4xtp1-gen1xtp4"),
  variant: shortText.describe("whatever else separates two cases"),
  isl: wholeCount.describe("input length, as configured"),
  osl: wholeCount.describe("output length, as configured"),
  concurrency: positiveWhole.describe("requests in flight, as configured"),
  requestRate: z
    .number("must be a number above 0")
    .positive("must be a number above 0")
    .describe("requests a second, as configured"),
  streaming: z.boolean("must be true or false").describe("whether responses were streamed"),
};

const originShape = {
  build: shortText.describe("the software under test; defaults to the commit"),
  commit: shortText.describe("the commit under test"),
  branch: shortText.describe("defaults to main"),
  image: testId.describe("the container image"),
  ciUrl: webLink.describe("a link to the CI job"),
  startedAt: instant.describe("when the test began, ISO 8601"),
  test: testId.describe("the pytest id"),
  experiment: shortText.describe("the A/B experiment that this is a trial of"),
  arm: oneOf(ARMS).describe("control or treatment"),
  varies: textList.describe("what may differ between arms: image, env.KEY, profile.KEY"),
  study: shortText.describe("the one-off study that this is part of; it then counts toward no build or history"),
  bisect: shortText.describe("the regression that this narrows, by id or first bad build; it then joins no history"),
  commitsSinceGood: wholeCount.describe("in a bisection, first-parent commits from the last good one to this"),
  commitsToBad: wholeCount.describe("in a bisection, first-parent commits from this to the first bad one"),
};

const isPathField = (name: string): boolean =>
  Object.hasOwn({ ...caseShape, ...originShape }, name) || /^(?:labels?|profile|env)\../.test(name);

const pathPattern = testId.superRefine((pattern, context) => {
  const named = [...pattern.matchAll(/\{([^{}/]*)\}|[{}]/g)];
  const wrong = named.find(([, name]) => !isPathField(name ?? ""))?.[0];
  if (wrong || named.length === 0)
    context.addIssue({
      code: "custom",
      message: `must name fields in braces, as in N{gpus}/{label.engine}/**${wrong ? `, and ${wrong} names none` : ""}`,
    });
});

export const provenanceShape = {
  ...originShape,
  pathPattern: pathPattern.describe("takes fields from each run's path, such as N{gpus}/{variant}/**"),
};

export const gateShape = {
  outcome: oneOf(OUTCOMES).describe("passed, failed, skipped, error or timeout"),
  incomplete: longText.describe("why the test did not run to its end; it then never passes"),
  plannedRequests: positiveWhole.describe("how many requests should be recorded"),
  minAccounted: fraction.describe("the share of planned requests that must be recorded (default 1)"),
  maxErrorRate: fraction.describe("the highest error rate that passes (default 0.05)"),
  accuracyThreshold: fraction.describe("the lowest score that passes"),
  accuracyMetric: shortText.describe("the score to gate: task[/filter[/metric]]"),
  maxAccuracyDrop: fraction.describe("the largest relative drop from before to after (default 0.05)"),
  expectLogs: textList.describe("log names or globs that must be present, with commas"),
};

export const mapShape = { profile: settingsMap, env: settingsMap, labels: settingsMap };

const metricLimits = z.record(z.string().min(1).max(200), z.number("must be a number").min(-1e30).max(1e30));
export const limitShape = {
  max: metricLimits.describe("the highest value of each metric that passes"),
  min: metricLimits.describe("the lowest value of each metric that passes"),
};

export const scalarShape = { ...caseShape, ...provenanceShape, ...gateShape };
export const fieldsSchema = z.object({ ...scalarShape, ...mapShape, ...limitShape }).partial();

/** What a post, a `run.json`, an artifact or a test id says about a run. Absent means not said. */
export type Fields = z.infer<typeof fieldsSchema>;
export type ScalarField = keyof typeof scalarShape;
export type CaseField = keyof typeof caseShape;
export type MapField = keyof typeof mapShape;

export const SCALAR_FIELDS = Object.keys(scalarShape) as ScalarField[];
export const CASE_FIELDS = Object.keys(caseShape) as CaseField[];
export const MERGED_BY_KEY = Object.keys({ ...mapShape, ...limitShape }) as (MapField | keyof typeof limitShape)[];

export type NullableShape<T extends Record<string, z.ZodType>> = { [K in keyof T]: z.ZodNullable<T[K]> };

export function nullable<T extends Record<string, z.ZodType>>(shape: T): NullableShape<T> {
  return Object.fromEntries(Object.entries(shape).map(([name, type]) => [name, type.nullable()])) as NullableShape<T>;
}

type EditedLabels = NullableShape<typeof caseShape & typeof provenanceShape>;

/** A run's edits, as they are stored. Null clears a field. */
export type RunEdits = { [Name in keyof EditedLabels]?: z.infer<EditedLabels[Name]> } & Pick<Fields, MapField> & {
    /** Keys of the maps, as they are posted: `profile.tp`. */
    cleared?: string[];
    /** Limits and an outcome. Each is used only while it makes the run no greener. */
    gating?: Fields;
  };

/** Layers of fields, strongest first. The maps merge key by key. */
export function mergeFields(...layers: Fields[]): Fields {
  const weakestFirst = layers.toReversed();
  const merged: Fields = Object.assign({}, ...weakestFirst);
  for (const name of MERGED_BY_KEY) {
    if (merged[name]) merged[name] = Object.assign({}, ...weakestFirst.map((layer) => layer[name]));
  }
  return merged;
}

/** The fields that all of these have alike. */
export function agreedFields(all: Fields[]): Fields {
  return pickBy(all[0] ?? {}, (value, name) => all.every((other) => isEqual(other[name], value)));
}
