import { pick } from "es-toolkit";
import { type Aliases, comparable, type SettledFields } from "@/lib/analysis/ingest/settle-fields";
import { type GateRule, RULE_LIMITS } from "@/lib/domain/gates/gate-rule";
import { LIMIT_SIDES } from "@/lib/domain/gates/metric-limits";
import type { DraftRun, RunInputs } from "@/lib/domain/ingest/draft";
import { type Fields, mergeFields } from "@/lib/domain/runs/fields";
import { metricValue, SCORE_KEY } from "@/lib/domain/runs/metrics";
import { chipOf, normaliseHardware } from "@/lib/domain/runs/names";
import { testKey } from "@/lib/domain/runs/test-name";

/** The rules that fit a run, the most specific last. A rule for a chip is for each of its forms. */
function rulesFor({ fields, hardwareAsTyped }: SettledFields, rules: GateRule[], aliases: Aliases): GateRule[] {
  const isOneOf = (name: string, wanted: string | undefined, values: (string | null | undefined)[]): boolean =>
    wanted === undefined ||
    values.some((value) => value && comparable(name, wanted, aliases) === comparable(name, value, aliases));
  const fits = (rule: GateRule): boolean =>
    isOneOf("model", rule.model, [fields.model]) &&
    isOneOf("hardware", rule.hardware, [
      fields.hardware,
      hardwareAsTyped,
      fields.hardware && chipOf(fields.hardware),
    ]) &&
    (rule.test === undefined || testKey(fields.test ?? "").includes(testKey(rule.test)));
  const ofHardware = ({ hardware }: GateRule): number =>
    hardware ? 1 + Number(chipOf(hardware) !== normaliseHardware(hardware)) : 0;
  const specificity = (rule: GateRule): number => (rule.test ? 8 : 0) + (rule.model ? 4 : 0) + ofHardware(rule);
  return rules.filter(fits).sort((a, b) => specificity(a) - specificity(b));
}

/** Whether the run put its server under a load, or was meant to. Marathons and mixed tests measure none. */
function expectsLoad({ inputs }: DraftRun, { fields, parsed }: SettledFields): boolean {
  if (fields.kind === "accuracy") return false;
  if (inputs.load !== null || inputs.aborted) return true;
  const isMeasured = parsed.workflow !== "marathon" && parsed.workflow !== "mixed";
  return isMeasured && (fields.concurrency ?? fields.requestRate) !== undefined;
}

/**
 * A model's threshold is no reason to want a score from each of its perf runs, nor its limit on TTFT to want a load
 * from its evaluations and functional tests. A rule for a test does ask that test for what it limits.
 */
function limitsAsked(rule: GateRule, draft: DraftRun, settled: SettledFields, fitting: GateRule[]): Fields {
  const { kind } = settled.fields;
  const testAsks = (limitIn: (rule: GateRule) => unknown): boolean =>
    fitting.some((each) => each.test !== undefined && limitIn(each) !== undefined);
  const wantsScore = (limitIn: (rule: GateRule) => unknown): boolean =>
    draft.scores.length > 0 || kind === "accuracy" || (draft.inputs.part !== "sweep-point" && testAsks(limitIn));
  const wantsMetric = (metric: string, limitIn: (rule: GateRule) => unknown): boolean =>
    metric === SCORE_KEY
      ? wantsScore(limitIn)
      : metricValue(draft.measured, metric) !== null ||
        expectsLoad(draft, settled) ||
        (kind !== "accuracy" && testAsks(limitIn));
  const limits: Fields = pick(rule, RULE_LIMITS);
  if (!wantsScore((each) => each.accuracyThreshold)) delete limits.accuracyThreshold;
  for (const side of LIMIT_SIDES.filter((each) => rule[each]))
    limits[side] = Object.fromEntries(
      Object.entries(rule[side] ?? {}).filter(([metric]) => wantsMetric(metric, (each) => each[side]?.[metric])),
    );
  return limits;
}

/** The limits and full sizes that a run takes from these rules. Each comes from the most specific rule that has it. */
export function applyRules(
  draft: DraftRun,
  settled: SettledFields,
  rules: GateRule[],
  aliases: Aliases,
): Pick<RunInputs, "defaults" | "fullSize"> {
  const fitting = rulesFor(settled, rules, aliases).reverse();
  if (fitting.length === 0) return {};
  const size = (name: "fullRequests" | "fullSamples"): number | null =>
    fitting.find((rule) => rule[name] !== undefined)?.[name] ?? null;
  const sized = draft.inputs.part !== "sweep-point" && settled.fields.kind !== "accuracy";
  return {
    defaults: mergeFields(...fitting.map((rule) => limitsAsked(rule, draft, settled, fitting))),
    fullSize: { requests: sized ? size("fullRequests") : null, samples: size("fullSamples") },
  };
}
