/** The runs that comparisons, baselines and waivers look at. */
import { sql } from "kysely";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import { BRANCH_ROLES } from "@/lib/domain/runs/branches";
import type { RunSummary, Score } from "@/lib/domain/runs/run";
import { allOf, anyIn, anyOf, type Condition, count, firstOf, listOf, query, rowsOf } from "@/lib/store/query";
import { counted, run } from "@/lib/store/runs/counting";
import { summaries, summariesOf, toSummary } from "@/lib/store/runs/rows";
import type { Tables } from "@/lib/store/tables";

/** Only a scored run's detail is opened, since it is many times the size of its summary. */
const SCORES = sql<Score[]>`CASE WHEN scored THEN detail -> 'scores' ELSE '[]' END`.as("scores");

async function runsWhere(condition: Condition): Promise<ReleaseRun[]> {
  const rows = await rowsOf(summaries.select(["peerNoise", "noise", SCORES]).where(condition));
  return rows.map((row) => Object.assign(toSummary(row), { scores: row.scores }));
}

/** On every branch. */
export function runsOfBuild(build: string): Promise<ReleaseRun[]> {
  return runsWhere(allOf([run("build", "=", build), counted("build")]));
}

/** Each branch that a build has runs on, and when they began. */
export async function branchesOfBuild(
  build: string,
): Promise<Pick<RunSummary, "branch" | "branchRole" | "startedAt">[]> {
  const rows = await rowsOf(
    query
      .selectFrom("Run")
      .select(({ fn }) => ["branch", "branchRole", fn.min("startedAt").as("startedAt")])
      .where("build", "=", build)
      .where(counted("build"))
      .groupBy(["branch", "branchRole"]),
  );
  return rows.map((row) => ({ ...row, startedAt: row.startedAt.toISOString() }));
}

export function runsWithIds(ids: string[]): Promise<ReleaseRun[]> {
  return runsWhere(run("id", "=", anyOf(ids)));
}

export async function scoresOfRuns(ids: string[]): Promise<Map<string, Score[]>> {
  const rows = await rowsOf(query.selectFrom("Run").select(["id", SCORES]).where("id", "=", anyOf(ids)));
  return new Map(rows.map(({ id, scores }) => [id, scores]));
}

export function lastRunsOfTests(tests: string[]): Promise<RunSummary[]> {
  const latest = query
    .selectFrom("Run")
    .select("id")
    .where("testKey", "=", sql.ref<string>("test.value"))
    .where("namesCase", "=", true)
    .where(counted("tally"))
    .orderBy("startedAt", "desc")
    .limit(1);
  const ids = query.selectFrom(listOf(tests).as("test")).crossJoinLateral(latest.as("latest")).select("id");
  return summariesOf(summaries.where("id", "=", anyIn(ids)));
}

export interface CasesOrTests {
  caseIds: string[];
  /** Each stands for any test under it too. */
  tests: string[];
}

/** The ids of the latest runs that meet a condition, in each of these cases and each case of these tests. */
function latestIdsIn({ caseIds, tests }: CasesOrTests, condition: Condition, limit: number) {
  const ofTests = query
    .selectFrom("CaseSummary")
    .select("id as value")
    .where(sql.lit(tests.length > 0))
    .where(sql<boolean>`EXISTS (SELECT FROM unnest(tests) test WHERE test ^@ ${anyOf(tests)})`);
  const cases = query.selectFrom(listOf(caseIds).as("given")).select("value").union(ofTests);
  const latest = query
    .selectFrom("Run")
    .select("id")
    .where("caseId", "=", sql.ref<string>("wanted.value"))
    .where(condition)
    .orderBy("position", "desc")
    .orderBy("id", "desc")
    .limit(limit);
  return anyIn(query.selectFrom(cases.as("wanted")).crossJoinLateral(latest.as("latest")).select("id"));
}

export async function latestRunsIn(scope: CasesOrTests): Promise<(RunSummary & { receivedAt: string })[]> {
  const rows = await rowsOf(summaries.select("receivedAt").where("id", "=", latestIdsIn(scope, counted("tally"), 1)));
  return rows.map((row) => ({ ...toSummary(row), receivedAt: row.receivedAt.toISOString() }));
}

/** The latest runs that the board had at a time: up to `limit` for each case and role of branch. */
export async function recentRunsIn(scope: CasesOrTests, at: string, limit: number): Promise<ReleaseRun[]> {
  const found: ReleaseRun[][] = [];
  for (const role of BRANCH_ROLES) {
    const condition = allOf([counted("build"), run("branchRole", "=", role), run("receivedAt", "<=", new Date(at))]);
    found.push(await runsWhere(run("id", "=", latestIdsIn(scope, condition, limit))));
  }
  return found.flat();
}

export async function countExcluded(ids: string[]): Promise<number> {
  const excluded = query.selectFrom("Run").where("id", "=", anyOf(ids)).where("excluded", "is not", null);
  return (await firstOf(excluded.select(count().as("runs"))))?.runs ?? 0;
}

export async function fieldsOfCases(ids: string[]): Promise<Map<string, Tables["Case"]["fields"]>> {
  const rows = await rowsOf(query.selectFrom("Case").select(["id", "fields"]).where("id", "=", anyOf(ids)));
  return new Map(rows.map(({ id, fields }) => [id, fields]));
}

export async function runIdsStarting(start: string, limit: number): Promise<string[]> {
  // Ids are hexadecimal, and a range uses the index under any collation, where LIKE would not.
  const within = query.selectFrom("Run").select("id").where("id", ">=", start).where("id", "<", `${start}g`);
  return (await rowsOf(within.limit(limit))).map(({ id }) => id);
}
