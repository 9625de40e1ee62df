/** The first release kept no revisions of the gate rules, but its audit trail has every change to them. */
import { z } from "zod";
import { type GateRule, newGateRuleSchema } from "@/lib/domain/gates/gate-rule";
import { scopeKey } from "./scope";

/** An entry was cut at 4,000 characters, and is then no longer JSON. */
function rulesIn(json: string): GateRule[] {
  try {
    const rules = z.array(newGateRuleSchema).parse([JSON.parse(json)].flat());
    return rules.map((rule) => ({ ...rule, id: scopeKey(rule) }));
  } catch {
    return [];
  }
}

/**
 * The rules in force at one of its posts, from the entries up to then, oldest first. There a rule replaced any other
 * of its scope. The rules that are known to have applied outrank the trail, whose clock may be another server's.
 */
export function rulesOfFirstRelease(auditDetails: string[], applied: GateRule[]): GateRule[] {
  const byScope = new Map<string, GateRule>();
  for (const detail of auditDetails) {
    const [, verb, json = ""] = /^(Set|Removed) (.*)$/s.exec(detail) ?? [];
    for (const rule of rulesIn(json)) {
      byScope.delete(rule.id);
      if (verb === "Set") byScope.set(rule.id, rule);
    }
  }
  for (const rule of applied) byScope.set(scopeKey(rule), rule);
  return [...byScope.values()];
}
