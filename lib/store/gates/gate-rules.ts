import type { GateRule } from "@/lib/domain/gates/gate-rule";
import { db, fromJson } from "@/lib/store/db";

export async function gateRulesAt(revision: number): Promise<GateRule[]> {
  if (revision === 0) return [];
  return fromJson<GateRule[]>((await db().gateRuleRevision.findUniqueOrThrow({ where: { revision } })).rules);
}

/** What the audit trail says of each change to the rules up to a time, oldest first. */
export async function gateRuleChangesUpTo(time: string): Promise<string[]> {
  const rows = await db().auditEvent.findMany({
    where: { subject: "gateRules", action: "settings.changed", at: { lte: new Date(time) } },
    select: { detail: true },
    orderBy: { id: "asc" },
  });
  return rows.map(({ detail }) => detail);
}
