/** A change here holds for later posts. Earlier runs stay under the rules that were in force when they were posted. */

import { pick } from "es-toolkit";
import { scopeKey } from "@/lib/analysis/gates/rules/scope";
import type { User } from "@/lib/domain/access/tokens";
import {
  flattenRule,
  type GateRule,
  type GateRuleEdit,
  gateRuleSchema,
  type NewGateRule,
  nestRule,
  RULE_SCOPES,
  type SavedGateRule,
} from "@/lib/domain/gates/gate-rule";
import { isCatalogMetric, suggestLimit } from "@/lib/domain/gates/limit-names";
import { isLimitSide, limitsOf } from "@/lib/domain/gates/metric-limits";
import { TRTLLM_PRESET } from "@/lib/domain/gates/trtllm-preset";
import { changeSetting } from "@/lib/store/settings/settings";
import { known } from "@/lib/util/collections";
import { newId } from "@/lib/util/ids";
import { orNotFound, Problem } from "@/lib/util/problem";
import { clip } from "@/lib/util/text";

const MOST_RULES = 500;
const MOST_METRIC_LIMITS = 50;

/** By the names that a post gives them. Null removes one. */
type Values = Record<string, unknown>;

interface Saved {
  rule: GateRule;
  changes: Values;
  /** The values that were replaced or removed. */
  was: Values;
  warnings: string[];
}

function limitsIn(rule: NewGateRule | GateRule): Values {
  const notLimits = new Set<string>(["id", ...RULE_SCOPES]);
  return Object.fromEntries(Object.entries(flattenRule(rule)).filter(([name]) => !notLimits.has(name)));
}

/** Such a limit is kept, since it may be on a team's own metric. */
function metricWarnings(rule: GateRule): string[] {
  return limitsOf(rule)
    .filter(({ metric }) => !isCatalogMetric(metric))
    .map(({ side, metric }) =>
      [
        `"${side}.${clip(metric, 80)}" names no built-in metric, and a load that lacks it will be invalid.`,
        suggestLimit(`${side}.${metric}`),
      ]
        .join(" ")
        .trim(),
    );
}

function withChanges(old: GateRule, changes: Values): Saved {
  const before = flattenRule(old);
  const rule = gateRuleSchema.parse(nestRule(known({ ...before, ...changes })));
  if (Object.keys(limitsIn(rule)).length === 0) throw new Problem(422, "A rule needs at least one limit or full size.");
  if (limitsOf(rule).length > MOST_METRIC_LIMITS)
    throw new Problem(422, `A rule can limit ${MOST_METRIC_LIMITS} metrics at most.`);
  const replaced = Object.keys(changes).filter((name) => name in before && before[name] !== changes[name]);
  return { rule, changes, was: pick(before, replaced), warnings: metricWarnings(rule) };
}

async function save(user: User, change: (rules: GateRule[]) => Saved[]): Promise<SavedGateRule[]> {
  const { saved } = await changeSetting("gateRules", user.name, (current) => {
    const saved = change(current);
    const value = [...new Map([...current, ...saved.map(({ rule }) => rule)].map((rule) => [rule.id, rule])).values()];
    if (value.length > MOST_RULES)
      throw new Problem(422, `That would be over ${MOST_RULES} rules, which is the limit.`);
    const entries = saved.map(({ rule, changes, was }) => ({
      ...pick(rule, RULE_SCOPES),
      ...changes,
      ...(Object.keys(was).length > 0 ? { was } : {}),
    }));
    return { value, detail: `Set ${JSON.stringify(entries)}`, saved };
  });
  return saved.map(({ rule, warnings }) => ({ ...rule, warnings }));
}

/** The rule that has this one's scope, or an empty one for it. */
function ruleOfScope(given: NewGateRule, rules: GateRule[]): GateRule {
  return rules.find((rule) => scopeKey(rule) === scopeKey(given)) ?? { ...pick(given, RULE_SCOPES), id: newId() };
}

/** A rule for a scope that has one is merged into it, limit by limit. */
export function addGateRule(given: NewGateRule, user: User): Promise<SavedGateRule[]> {
  const limits = limitsIn(given);
  if (Object.keys(limits).length === 0) throw new Problem(422, "A rule needs at least one limit or full size.");
  return save(user, (rules) => {
    const merged = withChanges(ruleOfScope(given, rules), limits);
    const replaced = Object.entries(merged.was).map(
      ([name, value]) => `This scope already had a rule, whose ${name} of ${value} was replaced by ${limits[name]}.`,
    );
    return [{ ...merged, warnings: [...replaced, ...merged.warnings] }];
  });
}

/** The preset only fills gaps: a value that the team has set stays. */
export function applyPreset(user: User): Promise<SavedGateRule[]> {
  return save(user, (rules) =>
    TRTLLM_PRESET.map((preset) => {
      const old = ruleOfScope(preset, rules);
      const [own, offered] = [limitsIn(old), Object.entries(limitsIn(preset))];
      const kept = offered
        .filter(([name, value]) => name in own && own[name] !== value)
        .map(
          ([name, value]) => `The rule for ${preset.test} keeps its ${name} of ${own[name]}. The preset has ${value}.`,
        );
      return { ...withChanges(old, Object.fromEntries(offered.filter(([name]) => !(name in own)))), warnings: kept };
    }),
  );
}

function ruleWithId(id: string, rules: GateRule[]): GateRule {
  return orNotFound(
    rules.find((rule) => rule.id === id),
    "such rule",
  );
}

export async function editGateRule(id: string, edit: GateRuleEdit, user: User): Promise<SavedGateRule> {
  if (Object.keys(edit).length === 0) throw new Problem(422, "The body names nothing to edit.");
  const [saved] = await save(user, (rules) => {
    const old = ruleWithId(id, rules);
    // A null `max` or `min` removes all of that side's limits.
    const changes = Object.entries(flattenRule(edit)).flatMap(([name, value]) =>
      isLimitSide(name) ? Object.keys(flattenRule(pick(old, [name]))).map((each) => [each, null]) : [[name, value]],
    );
    const edited = withChanges(old, Object.fromEntries(changes));
    if (rules.some((rule) => rule.id !== id && scopeKey(rule) === scopeKey(edited.rule)))
      throw new Problem(409, "Another rule already has that scope. Edit that one, and remove this one.");
    return [edited];
  });
  return orNotFound(saved, "such rule");
}

export async function removeGateRule(id: string, user: User): Promise<void> {
  await changeSetting("gateRules", user.name, (rules) => {
    const { id: _id, ...removed } = ruleWithId(id, rules);
    return { value: rules.filter((rule) => rule.id !== id), detail: `Removed ${JSON.stringify(flattenRule(removed))}` };
  });
}
