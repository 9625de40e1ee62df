import { covers, namesOf } from "@/lib/analysis/release/scope";
import { movesBetweenCases, quietSpan, silentCases } from "@/lib/analysis/triage/silence";
import { unique, uniqueBy } from "@/lib/domain/collections";
import { pageOf } from "@/lib/domain/paging";
import type { CaseFilter, List, PageQuery } from "@/lib/domain/queries";
import type { SilentCase } from "@/lib/domain/trends";
import { withCurrentCaseIds } from "@/lib/services/release/merged-cases";
import { casesLastSeen, casesOfTests } from "@/lib/store/cases";
import { standingExemptions } from "@/lib/store/release/waivers";
import { lastStartOf } from "@/lib/store/runs/charts";
import { summariseChanges } from "./summarise";

/** A case that a reviewer has retired is not missed. */
export async function listSilentCases(query: CaseFilter & PageQuery): Promise<List<SilentCase> & { total: number }> {
  await summariseChanges();
  const lastStart = await lastStartOf({});
  const now = Math.min(Date.now(), lastStart ? Date.parse(lastStart) : Date.now());
  const seen = await casesLastSeen(query, quietSpan(now));
  const moving = unique(seen.map((each) => each.case.test)).filter(movesBetweenCases);
  const siblings = moving.length > 0 ? await casesOfTests(query, moving) : [];
  const quiet = silentCases(
    uniqueBy([...seen, ...siblings], (each) => each.case.id),
    now,
  );
  const exemptions = quiet.length > 0 ? await withCurrentCaseIds(await standingExemptions()) : [];
  const retired = exemptions.filter(({ kind }) => kind === "retired");
  const silent = quiet.filter(({ case: { id, test, hardware } }) => {
    const target = { caseIds: [id], names: namesOf(test), hardware, typed: null };
    return !retired.some((scope) => covers(scope, target, []));
  });
  return { ...pageOf(silent, query), total: silent.length };
}
