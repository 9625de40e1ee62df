/** The scope that a waiver and an exemption have in common. */
import { sameHardware } from "@/lib/analysis/release/scope";
import type { Scope } from "@/lib/domain/release/waivers";
import { caseLabel } from "@/lib/domain/runs/case-label";
import { normaliseHardware } from "@/lib/domain/runs/names";
import { testKey } from "@/lib/domain/runs/test-name";
import { maskName } from "@/lib/domain/secrets";
import { fieldsOfCases } from "@/lib/store/release/runs";
import { findCase } from "@/lib/store/runs/cases";
import { isPresent } from "@/lib/util/collections";
import { Problem } from "@/lib/util/problem";

export async function checkedScope({
  caseId,
  test,
  hardware: typed,
}: Partial<Scope>): Promise<Omit<Scope, "platform">> {
  const hardware = typed ? normaliseHardware(typed) : null;
  if (!caseId) return { caseId: null, test: test ? maskName(testKey(test)) : null, hardware };
  const found = await findCase(caseId);
  if (!found)
    throw new Problem(422, `caseId names no case, but is ${JSON.stringify(caseId)}. Every run has its caseId.`);
  if (hardware && !sameHardware(hardware, found.hardware))
    throw new Problem(422, `hardware is ${hardware}, but that case runs on ${found.hardware ?? "no named hardware"}.`);
  return { caseId: found.id, test: null, hardware: null };
}

export async function withLabels<T extends Scope>(scoped: T[]): Promise<(T & { label: string })[]> {
  const cases = await fieldsOfCases(scoped.map(({ caseId }) => caseId).filter(isPresent));
  return scoped.map((each) => {
    const fields = cases.get(each.caseId ?? "");
    return { ...each, label: fields ? caseLabel(fields) : (each.test ?? `Case ${each.caseId}`) };
  });
}

export async function describeScope(scope: Scope): Promise<string> {
  const [labelled] = await withLabels([scope]);
  const where = scope.platform ?? scope.hardware;
  return `${labelled?.label}${where ? ` on ${where}` : ""}`;
}
