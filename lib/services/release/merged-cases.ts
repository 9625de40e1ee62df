/** Baselines and waivers keep the case ids that they were made with. These bring them up to date as they are read. */
import { pick, uniq } from "es-toolkit";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { fieldsOfCases } from "@/lib/store/release/runs";
import { mergedCaseIds } from "@/lib/store/runs/cases";
import { isPresent } from "@/lib/util/collections";

export async function withCurrentCaseIds<T extends { caseId: string | null }>(items: T[]): Promise<T[]> {
  const ids = uniq(items.map(({ caseId }) => caseId).filter(isPresent));
  if (ids.length === 0) return items;
  const merged = await mergedCaseIds(ids);
  return items.map((item) => ({ ...item, caseId: merged.get(item.caseId ?? "") ?? item.caseId }));
}

/** The labels follow too, so that a filter by a model's new name still finds its frozen runs. */
export async function inCurrentCases(frozen: ReleaseRun[]): Promise<ReleaseRun[]> {
  const runs = await withCurrentCaseIds(frozen);
  const moved = new Set(runs.filter((run, at) => run.caseId !== frozen[at]?.caseId));
  if (moved.size === 0) return runs;
  const fields = await fieldsOfCases([...moved].map(({ caseId }) => caseId));
  return runs.map((run) => (moved.has(run) ? { ...run, ...pick(fields.get(run.caseId) ?? run, CASE_FIELDS) } : run));
}
