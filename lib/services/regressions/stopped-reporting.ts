import { uniq, uniqBy } from "es-toolkit";
import { movesBetweenCases, quietSpan, stoppedCases } from "@/lib/analysis/regressions/stopped-reporting";
import { covers, namesOf } from "@/lib/analysis/release/scope";
import { pageOf } from "@/lib/domain/api/paging";
import type { List, PageQuery } from "@/lib/domain/api/queries";
import type { StoppedCase } from "@/lib/domain/regressions/trends";
import type { CaseFilter } from "@/lib/domain/runs/filters";
import { withCurrentCaseIds } from "@/lib/services/release/merged-cases";
import { casesLastSeen, casesOfTests, lastStart } from "@/lib/store/regressions/trends";
import { standingExemptions } from "@/lib/store/release/waivers";

/** A case that a reviewer has retired is not missed. */
export async function listStoppedCases(query: CaseFilter & PageQuery): Promise<List<StoppedCase> & { total: number }> {
  const now = Math.min(Date.now(), (await lastStart())?.getTime() ?? Date.now());
  const seen = await casesLastSeen(query, quietSpan(now));
  const moving = uniq(seen.map((each) => each.case.test)).filter(movesBetweenCases);
  const siblings = moving.length > 0 ? await casesOfTests(query, moving) : [];
  const quiet = stoppedCases(
    uniqBy([...seen, ...siblings], (each) => each.case.id),
    now,
  );
  const exemptions = quiet.length > 0 ? await withCurrentCaseIds(await standingExemptions()) : [];
  const retired = exemptions.filter(({ kind }) => kind === "retired");
  const stopped = quiet.filter(({ case: { id, test, hardware } }) => {
    const target = { caseIds: [id], names: namesOf(test), hardware, typed: null };
    return !retired.some((scope) => covers(scope, target, []));
  });
  return { ...pageOf(stopped, query), total: stopped.length };
}
