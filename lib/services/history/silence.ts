import { covers, namesOf } from "@/lib/analysis/release/scope";
import { LEAST_SILENCE_MS, silentCases } from "@/lib/analysis/triage/silence";
import { pageOf } from "@/lib/domain/paging";
import type { CaseFilter, List, PageQuery } from "@/lib/domain/queries";
import type { SilentCase } from "@/lib/domain/trends";
import { withCurrentCaseIds } from "@/lib/services/release/merged-cases";
import { quietCases } from "@/lib/store/cases";
import { standingExemptions } from "@/lib/store/release/waivers";
import { lastStartOf } from "@/lib/store/runs/charts";
import { summariseChanges } from "./summarise";

/** A case that a reviewer has retired is not missed. */
export async function listSilentCases(query: CaseFilter & PageQuery): Promise<List<SilentCase> & { total: number }> {
  await summariseChanges();
  const lastStart = await lastStartOf({});
  const now = Math.min(Date.now(), lastStart ? Date.parse(lastStart) : Date.now());
  const quiet = silentCases(await quietCases(query, now - LEAST_SILENCE_MS), now);
  const exemptions = quiet.length > 0 ? await withCurrentCaseIds(await standingExemptions()) : [];
  const retired = exemptions.filter(({ kind }) => kind === "retired");
  const silent = quiet.filter(({ case: { id, test, hardware } }) => {
    const target = { caseIds: [id], names: namesOf(test), hardware, typed: null };
    return !retired.some((scope) => covers(scope, target, []));
  });
  return { ...pageOf(silent, query), total: silent.length };
}
