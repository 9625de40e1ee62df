import type { User } from "@/lib/domain/access/tokens";
import type { Exemption, ExemptionRow, NewExemption } from "@/lib/domain/release/waivers";
import { audited } from "@/lib/store/access/audit";
import { insertExemption, revokeExemption, standingExemptions } from "@/lib/store/release/waivers";
import { newId } from "@/lib/util/ids";
import { orNotFound } from "@/lib/util/problem";
import { withCurrentCaseIds } from "./merged-cases";
import { checkedScope, describeScope, withLabels } from "./scopes";

export async function listExemptions(): Promise<ExemptionRow[]> {
  return withLabels(await withCurrentCaseIds(await standingExemptions()));
}

export async function createExemption({ kind, reason, ...given }: NewExemption, user: User): Promise<Exemption> {
  const scope = await checkedScope(given);
  const exemption = { id: newId(), kind, ...scope, reason, createdBy: user.name, createdAt: new Date().toISOString() };
  await audited((tx) => insertExemption(tx, exemption), {
    by: user.name,
    action: kind === "retired" ? "case.retired" : "skip.accepted",
    subject: exemption.id,
    detail: `${await describeScope(scope)}: ${reason}`,
  });
  return exemption;
}

export async function withdrawExemption(id: string, user: User): Promise<void> {
  const exemption = orNotFound(
    (await standingExemptions()).find((each) => each.id === id),
    `exemption ${id}`,
  );
  const detail = await describeScope(exemption);
  await audited((tx) => revokeExemption(tx, id), { by: user.name, action: "exemption.withdrawn", subject: id, detail });
}
