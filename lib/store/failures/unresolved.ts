/** Which failed runs are still the last word on their test. */
import { type Expression, sql } from "kysely";
import { allOf, anyIn, type Condition, query } from "@/lib/store/query";
import { counted, run } from "@/lib/store/runs/counting";

/**
 * Whether the run `other` tried what the run `failed` did: the same test, on the same line of development, at no less
 * than half its size. A smoke run is not known as shortened in a case that has never passed in full.
 */
export const REPEATS_FAILED: Condition = allOf([
  sql<boolean>`coalesce(other."testKey" = failed."testKey", TRUE)`,
  sql<boolean>`(other.branch = failed.branch OR other."branchRole" = 'main' AND failed."branchRole" = 'main')`,
  ...["{size}", "{gatedScore,samples}"].map(
    (path) =>
      sql<boolean>`coalesce((other.brief #>> ${sql.lit(path)})::float8 * 2 >= (failed.brief #>> ${sql.lit(path)})::float8, TRUE)`,
  ),
]);

/** A later failure takes an earlier one's place, so that a test that fails every night is listed once. */
const laterRuns = query
  .selectFrom("Run as other")
  .select("id")
  .where("verdict", "in", [sql.lit("pass" as const), sql.lit("fail" as const)])
  .where(counted("tally"))
  .where(sql<boolean>`(other.position, other.id) > (failed.position, failed.id)`)
  .where(sql<boolean>`(other.position > failed.position OR other.verdict = 'fail')`)
  .where(REPEATS_FAILED);

/** The ids that a case's summary keeps. */
export function failingRunsOf(caseId: Expression<string>) {
  return query
    .selectFrom("Run as failed")
    .select("id")
    .where("caseId", "=", caseId)
    .where("verdict", "=", "fail")
    .where(counted("tally"))
    .where(({ not, exists }) => not(exists(laterRuns.where("caseId", "=", caseId).offset(0))));
}

/** A crash that left too little to name its case, or a stress stage that moves, is also cleared from another case. */
const clearedElsewhere = laterRuns
  .where("testKey", "=", sql.ref<string>("failed.testKey"))
  .where(sql<boolean>`other.hardware IS NOT DISTINCT FROM failed.hardware`)
  .where("startedAt", ">", sql.ref<Date>("failed.startedAt"))
  .where(
    sql<boolean>`(NOT failed."namesCase" AND failed."modelKey" IS NULL OR (failed.brief ->> 'stressStage')::boolean)`,
  )
  .offset(0);

export const IS_UNRESOLVED: Condition = run(
  "id",
  "=",
  anyIn(
    query
      .selectFrom("Run as failed")
      .select("id")
      .where("id", "=", anyIn(query.selectFrom("CaseSummary").select(sql<string>`unnest(failing)`.as("id"))))
      .where(({ not, exists }) => not(exists(clearedElsewhere))),
  ),
);
