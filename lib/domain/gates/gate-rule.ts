import { z } from "zod";
import { gateShape, limitShape, nullable, positiveWhole, shortText, testId } from "@/lib/domain/runs/fields";
import { clip, isRecord } from "@/lib/util/text";
import { suggestLimit } from "./limit-names";
import { isLimitSide, LIMIT_SIDES } from "./metric-limits";

export const RULE_LIMITS = [
  "minAccounted",
  "maxErrorRate",
  "accuracyThreshold",
  "accuracyMetric",
  "maxAccuracyDrop",
] as const;

export const RULE_SCOPES = ["model", "hardware", "test"] as const;

const scalarShape = {
  model: testId,
  hardware: shortText,
  test: testId.describe("A test id, or any part of one"),
  minAccounted: gateShape.minAccounted,
  maxErrorRate: gateShape.maxErrorRate,
  accuracyThreshold: gateShape.accuracyThreshold,
  accuracyMetric: gateShape.accuracyMetric,
  maxAccuracyDrop: gateShape.maxAccuracyDrop,
  fullRequests: positiveWhole,
  fullSamples: positiveWhole,
};

/** A rule's values under the names that a post gives them, such as `max.ttft.p99`. */
export function flattenRule(rule: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(rule).flatMap(([name, value]) =>
      isLimitSide(name) && isRecord(value)
        ? Object.entries(value).map(([metric, limit]) => [`${name}.${metric}`, limit])
        : [[name, value]],
    ),
  );
}

const sideOf = (name: string): string | undefined => /^(max|min)\./.exec(name)?.[1];

/** Gathers such names into the objects `max` and `min`. */
export function nestRule(body: unknown): unknown {
  if (!isRecord(body)) return body;
  const entries = Object.entries(flattenRule(body));
  const sides = LIMIT_SIDES.flatMap((side) => {
    const own = entries.filter(([name]) => sideOf(name) === side);
    return own.length > 0 ? [[side, Object.fromEntries(own.map(([name, value]) => [name.slice(4), value]))]] : [];
  });
  return Object.fromEntries([...sides, ...entries.filter(([name]) => !sideOf(name))]);
}

/** A wrong value is refused under the name that it was sent with, which nesting would lose. */
function checkedAndNested(body: unknown, context: z.core.$RefinementCtx): unknown {
  for (const [name, value] of Object.entries(isRecord(body) ? body : {})) {
    const { error } = limitShape.max.valueType.nullable().safeParse(sideOf(name) ? value : null);
    for (const { message } of error?.issues ?? []) context.addIssue({ code: "custom", path: [name], message });
  }
  return nestRule(body);
}

function unknownKey(issue: z.core.$ZodRawIssue): string | undefined {
  const [name] = issue.code === "unrecognized_keys" ? issue.keys : [];
  return (
    name &&
    `must not have "${clip(name, 80)}". ${suggestLimit(name)?.replace(/\.$/, "") ?? "A limit on a metric is max.METRIC or min.METRIC"}`
  );
}

/** Limits and full sizes for posts that give none. A scope left out matches everything. */
const ruleSchema = z.strictObject({ ...scalarShape, ...limitShape }, { error: unknownKey }).partial();
export const newGateRuleSchema = z.preprocess(checkedAndNested, ruleSchema);
export type NewGateRule = z.infer<typeof ruleSchema>;

export const gateRuleSchema = ruleSchema.extend({ id: z.string() });
export type GateRule = z.infer<typeof gateRuleSchema>;

const editedLimits = z.record(limitShape.max.keyType, limitShape.max.valueType.nullable());

/** What is left out stays as it is, and null removes a scope or a limit. */
export const gateRuleEditSchema = z.preprocess(
  checkedAndNested,
  z.strictObject(nullable({ ...scalarShape, max: editedLimits, min: editedLimits }), { error: unknownKey }).partial(),
);
export type GateRuleEdit = z.infer<typeof gateRuleEditSchema>;

export const savedGateRuleSchema = gateRuleSchema.extend({
  warnings: z.array(z.string()).describe("Each value that was replaced or kept, and each metric that is not built in"),
});
export type SavedGateRule = z.infer<typeof savedGateRuleSchema>;
