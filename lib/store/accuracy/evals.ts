/**
 * The runs behind Accuracy. A series is a case's evals that have one branch, test, model, precision, framework and gated
 * score. Each is found by hopping along the index "Run_evals", so the cost does not grow with the length of a history.
 */
import { type Expression, type RawBuilder, sql } from "kysely";
import type { EvalFilter, EvalRun } from "@/lib/domain/accuracy/accuracy";
import { BRANCH_ROLES, type BranchRole } from "@/lib/domain/runs/branches";
import { countsFor } from "@/lib/domain/runs/counting";
import type { Gate, Score } from "@/lib/domain/runs/run";
import { testKey } from "@/lib/domain/runs/test-name";
import { allOf, anyIn, bracketed, type Condition, listOf, query, rowsOf, tableOf } from "@/lib/store/query";
import { counted, run } from "@/lib/store/runs/counting";
import { caseConditions, countedUnder, ownConditions } from "@/lib/store/runs/filter";
import { SUMMARY_COLUMNS, toSummary } from "@/lib/store/runs/rows";

// These two are the index's own condition and expression, and must stay the same as those.
const IS_EVAL = sql<boolean>`(scored OR kind = 'accuracy')`;
const SERIES = sql<string>`md5(branch || ' ' || coalesce("testKey", '') || ' ' || coalesce("modelKey", '')
  || ' ' || coalesce(precision, '') || ' ' || coalesce(framework, '') || ' ' || scored::text
  || coalesce(brief #>> '{gatedScore,task}', '') || '/' || coalesce(brief #>> '{gatedScore,filter}', '')
  || '/' || coalesce(brief #>> '{gatedScore,metric}', ''))`;

const NOT_SHORTENED = counted("tally", { anyBranch: true });

const evalsOfWanted = query
  .selectFrom("Run")
  .where(IS_EVAL)
  .where("caseId", "=", sql.ref<string>("wanted.caseId"))
  .where("branchRole", "=", sql.ref<BranchRole>("wanted.branchRole"));

function matching(filter: EvalFilter): Condition {
  return allOf([
    ...ownConditions(filter),
    countedUnder("scores", filter),
    // It follows from `to`, and lets the index skip the later runs.
    filter.to && run("position", "<", `${new Date(filter.to).toISOString()}9`),
  ]);
}

function latestOfSeries(filter: EvalFilter, series: string, limit: number) {
  return evalsOfWanted
    .select("id")
    .where(SERIES, "=", sql.ref<string>(series))
    .where(matching(filter))
    .orderBy("position", "desc")
    .orderBy("id", "desc")
    .limit(limit);
}

/** A run's `detail` is large, so it is opened only where its summary cannot tell. */
function evalColumns(series: RawBuilder<string>, needsScores: Condition) {
  return [
    ...SUMMARY_COLUMNS,
    "uploadId",
    series.as("series"),
    sql<Score[] | null>`CASE WHEN ${needsScores} THEN detail -> 'scores' END`.as("scores"),
    sql<Gate[] | null>`CASE WHEN verdict = 'fail' THEN detail -> 'gates' END`.as("gates"),
    sql<boolean | null>`CASE WHEN kind <> 'accuracy' THEN detail -> 'scoresShared' END`.as("scoresShared"),
  ] as const;
}

function evalRows(ids: Expression<{ id: string }>, filter: EvalFilter) {
  return rowsOf(
    query
      .selectFrom("Run")
      .select(evalColumns(SERIES, sql.lit(true)))
      .where("id", "=", anyIn(ids))
      .where(fitsCase(filter)),
  );
}

function toEvalRun(row: Awaited<ReturnType<typeof evalRows>>[number]): EvalRun {
  return Object.assign(toSummary(row), {
    uploadId: row.uploadId,
    series: row.series,
    scores: row.scores ?? [],
    failedGates: row.gates?.filter(({ status }) => status === "fail") ?? [],
    scoresShared: row.scoresShared ?? false,
  });
}

/** Asked last, since a test with no load is one case whichever model it is run on. */
const fitsCase = (filter: EvalFilter): Condition => sql<boolean>`(${allOf(caseConditions(filter))}) IS TRUE`;

function rolesUnder({ branchRole, branch, build }: EvalFilter): string[] {
  const byDefault = (role: BranchRole) =>
    countsFor("scores", { excluded: null, experiment: null, study: null, bisect: null, branchRole: role });
  return branchRole?.split(",") ?? BRANCH_ROLES.filter((role) => branch || build || byDefault(role));
}

/** Of every series: its latest eval, its latest that was not shortened, and any failure that is not yet cleared. */
export async function latestEvals(filter: EvalFilter): Promise<EvalRun[]> {
  const cases = query.selectFrom("Case").innerJoin("CaseSummary", "CaseSummary.id", "Case.id").where(IS_EVAL);
  const wanted = cases
    .crossJoin(listOf(rolesUnder(filter)).as("roles"))
    .select(["Case.id as caseId", "roles.value as branchRole"]);
  const first = evalsOfWanted.select(SERIES.as("key")).orderBy(SERIES).limit(1);
  const next = first.where(SERIES, ">", sql.ref<string>("keys.key"));
  const latest = latestOfSeries(filter, "keys.key", 1);
  const ofEachSeries = query
    .withRecursive("keys", () =>
      query
        .selectFrom(first.as("first"))
        .select("key")
        .unionAll(sql<{ key: string }>`SELECT ${next} FROM keys WHERE key IS NOT NULL`),
    )
    .selectFrom("keys")
    .crossJoinLateral(sql<{ id: string }>`(${latest} UNION ALL ${latest.where(NOT_SHORTENED)})`.as("latest"))
    .select("id");
  const failing = query
    .selectFrom("Run")
    .select("id")
    .where("id", "=", anyIn(cases.select(sql<string>`unnest(failing)`.as("id"))))
    .where(allOf([IS_EVAL, matching(filter)]))
    .offset(0);
  const ids = query
    .selectFrom(wanted.as("wanted"))
    .crossJoinLateral(ofEachSeries.as("evals"))
    .select("evals.id")
    .unionAll(bracketed(failing));
  return (await evalRows(ids, filter)).map(toEvalRun);
}

/** For each of these evals, the latest run since then that did the same work and has no score. */
export async function unscoredRunsAfter(evals: EvalRun[], filter: EvalFilter): Promise<EvalRun[]> {
  const wanted = tableOf(
    evals.map(({ caseId, position, hardware, test, branch, branchRole, stressStage }) => ({
      ...{ caseId, position, hardware, branch, branchRole, stressStage },
      test: test && testKey(test),
    })),
    {
      caseId: "text",
      position: "text",
      hardware: "text",
      test: "text",
      branch: "text",
      branchRole: "text",
      stressStage: "boolean",
    },
  );
  const later = query
    .selectFrom("Run")
    .select("id")
    .where("scored", "=", false)
    .where("position", ">", sql.ref<string>("wanted.position"))
    .where(sql<boolean>`(branch = wanted.branch OR "branchRole" = 'main' AND wanted."branchRole" = 'main')`)
    .where(allOf([matching(filter), NOT_SHORTENED]))
    .orderBy("position", "desc")
    .limit(1);
  const ofCase = later
    .where("caseId", "=", sql.ref<string>("wanted.caseId"))
    .where(sql<boolean>`coalesce("testKey" = wanted.test, TRUE)`);
  // A stress stage picks its concurrency anew, so its next run may be in a case that has never had a score.
  const ofStage = later
    .where(sql.ref<boolean>("wanted.stressStage"))
    .where("testKey", "=", sql.ref<string>("wanted.test"))
    .where(sql<boolean>`hardware IS NOT DISTINCT FROM wanted.hardware`)
    .where("startedAt", ">=", sql<Date>`left(wanted.position, 23)::timestamp`)
    .where(sql<boolean>`((brief ->> 'stressStage')::boolean OR verdict IN ('fail', 'invalid'))`);
  const ids = query
    .selectFrom(wanted.as("wanted"))
    .crossJoinLateral(sql<{ id: string }>`(${ofCase} UNION ALL ${ofStage})`.as("later"))
    .select("id");
  return (await evalRows(ids, filter)).map(toEvalRun);
}

/** The latest `each` evals of the series that each of these is in. What a series shares is not read from each run. */
export async function evalHistories(evals: EvalRun[], filter: EvalFilter, each: number): Promise<EvalRun[]> {
  const wanted = tableOf(
    evals.map(({ caseId, branchRole, series, gatedScore }) => ({
      ...{ caseId, branchRole, series },
      needsScores: Boolean(filter.score) || !gatedScore,
    })),
    { caseId: "text", branchRole: "text", series: "text", needsScores: "boolean" },
  );
  const latest = latestOfSeries(filter, "wanted.series", each)
    .clearSelect()
    .select(evalColumns(sql.ref("wanted.series"), sql.ref("wanted.needsScores")))
    .where(fitsCase(filter));
  const rows = await rowsOf(
    query.selectFrom(wanted.as("wanted")).crossJoinLateral(latest.as("latest")).selectAll("latest"),
  );
  return rows.map(toEvalRun);
}
