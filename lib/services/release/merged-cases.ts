/** Baselines and waivers keep the case ids that they were made with. These bring them up to date as they are read. */
import { isPresent, pick, unique } from "@/lib/domain/collections";
import { CASE_FIELDS } from "@/lib/domain/fields";
import type { BriefRun } from "@/lib/domain/run";
import { mergedCaseIds } from "@/lib/store/cases";
import { fieldsOfCases } from "@/lib/store/release/runs";

export async function withCurrentCaseIds<T extends { caseId: string | null }>(items: T[]): Promise<T[]> {
  const ids = unique(items.map(({ caseId }) => caseId).filter(isPresent));
  if (ids.length === 0) return items;
  const merged = await mergedCaseIds(ids);
  return items.map((item) => ({ ...item, caseId: merged.get(item.caseId ?? "") ?? item.caseId }));
}

/** The labels follow too, so that a filter by a model's new name still finds its frozen runs. */
export async function inCurrentCases(frozen: BriefRun[]): Promise<BriefRun[]> {
  const runs = await withCurrentCaseIds(frozen);
  const moved = new Set(runs.filter((run, at) => run.caseId !== frozen[at]?.caseId));
  if (moved.size === 0) return runs;
  const fields = await fieldsOfCases([...moved].map(({ caseId }) => caseId));
  return runs.map((run) => (moved.has(run) ? { ...run, ...pick(fields.get(run.caseId) ?? run, CASE_FIELDS) } : run));
}
