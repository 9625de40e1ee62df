/** Cases as Trends lists them, and their latest runs. */
import { sql } from "kysely";
import { jsonArrayFrom } from "kysely/helpers/postgres";
import type { Judgement } from "@/lib/domain/regressions/judgement";
import type { ListedRegression } from "@/lib/domain/regressions/regression";
import type { Case, QuietSpan, TrendsQuery } from "@/lib/domain/regressions/trends";
import type { CaseFilter } from "@/lib/domain/runs/filters";
import type { RunSummary } from "@/lib/domain/runs/run";
import { allOf, anyOf, type Condition, count, firstOf, listOf, query, rowsOf, tableOf } from "@/lib/store/query";
import { counted } from "@/lib/store/runs/counting";
import { caseConditions } from "@/lib/store/runs/filter";
import { withRuns } from "./rows";
import { LISTED_COLUMNS, regressionsMatching, STATE_ORDER } from "./triage";

/** On the main branch, and neither excluded, a trial nor shortened. It may have failed. */
export const IN_TREND = allOf([counted("chart"), counted("tally")]);

/** A longer history than this does not move a case up the list. */
const ENOUGH_RUNS = 8;

const RECENT_RUNS = sql<number>`cardinality(recent)`;

function casesWithRuns(filter: CaseFilter) {
  return query
    .selectFrom("Case")
    .innerJoin("CaseSummary", "CaseSummary.id", "Case.id")
    .where("mergedInto", "is", null)
    .where(allOf(caseConditions(filter)))
    .where(RECENT_RUNS, ">", 0);
}

/**
 * Cases with an open regression first, then accepted and recovered ones, each by size against noise; then the rest.
 * The counts are of all that match, and those with one run are only counted.
 */
export async function rankedCases(filter: TrendsQuery, offset: number) {
  // The least of these is that of a case's worst regression.
  const worst = regressionsMatching(filter)
    .select(["caseId", sql<number[]>`min(ARRAY[${STATE_ORDER}, (NOT confirmed)::int, -size])`.as("rank")])
    .groupBy("caseId");
  const ranked = casesWithRuns(filter)
    .leftJoin(worst.as("worst"), "caseId", "Case.id")
    .select(["Case.id", "rank", RECENT_RUNS.as("runs"), sql`recent[1]`.as("lastAt")]);
  const page = sql<string[]>`ARRAY(
    SELECT id FROM ranked WHERE runs > 1
    ORDER BY rank, least(runs, ${ENOUGH_RUNS}) DESC, "lastAt" DESC, id OFFSET ${offset} LIMIT ${filter.limit})`;
  const found = await firstOf(
    query
      .with("ranked", () => ranked)
      .selectFrom("ranked")
      .select(({ eb }) => [
        page.as("caseIds"),
        count(eb("runs", ">", 1)).as("total"),
        count(eb("runs", ">", 1).and(sql<boolean>`rank[1] = 1`)).as("open"),
        count(eb("runs", ">", 1).and(sql<boolean>`rank[1] = 1 AND rank[2] = 0`)).as("confirmed"),
        count(eb("runs", "=", 1)).as("single"),
      ]),
  );
  return found ?? { caseIds: [], total: 0, open: 0, confirmed: 0, single: 0 };
}

/** In the order of `ids`. */
export async function casesWithIds(ids: string[]): Promise<Case[]> {
  const rows = await rowsOf(query.selectFrom("Case").select(["id", "fields"]).where("id", "=", anyOf(ids)));
  return rows.map(({ id, fields }) => ({ ...fields, id })).sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

export async function worstRegressionsOf(caseIds: string[], metric?: string): Promise<Map<string, ListedRegression>> {
  const rows = await rowsOf(
    regressionsMatching({ metric })
      .select(LISTED_COLUMNS)
      .distinctOn("caseId")
      .where("caseId", "=", anyOf(caseIds))
      .orderBy("caseId")
      .orderBy(STATE_ORDER)
      .orderBy("confirmed", "desc")
      .orderBy("size", "desc")
      .orderBy("runsBefore", "desc"),
  );
  return new Map((await withRuns(rows)).map((each) => [each.caseId, each]));
}

function latestRunsOf(caseId: string, condition: Condition, most: number) {
  return query
    .selectFrom("Run")
    .where("caseId", "=", sql.ref<string>(caseId))
    .where(condition)
    .orderBy("position", "desc")
    .orderBy("id", "desc")
    .limit(most);
}

/** By case, the metrics of the last of its latest runs that has any. */
export async function lastMetricsOf(caseIds: string[], among: number): Promise<Map<string, RunSummary["metrics"]>> {
  const metrics = sql<RunSummary["metrics"]>`brief -> 'metrics'`;
  const measured = query
    .selectFrom(latestRunsOf("wanted.value", IN_TREND, among).select("brief").as("latest"))
    .select(metrics.as("metrics"))
    .where(sql<boolean>`${metrics} <> '{}'`)
    .limit(1);
  const rows = await rowsOf(
    query.selectFrom(listOf(caseIds).as("wanted")).crossJoinLateral(measured.as("measured")).selectAll(),
  );
  return new Map(rows.map((row) => [row.value, row.metrics]));
}

/** By case, its latest runs, oldest first, each with its judgement on the case's metric if it has one. */
export async function trendRunsOf(wanted: { caseId: string; metric: string }[], each: number) {
  const judgement = sql<Omit<Judgement, "explanation"> | null>`
    jsonb_path_query_first(judgements, '$[*] ? (@.metric == $metric)', to_jsonb(wanted)) - 'explanation'`;
  const latest = latestRunsOf("wanted.caseId", counted("chart"), each)
    .select(["id", "position", "build", "verdict", "cutDown"])
    .select(judgement.as("judgement"));
  // As JSON, since Prisma is slow to decode a thousand rows.
  const rows = await rowsOf(
    query
      .selectFrom(tableOf(wanted, { caseId: "text", metric: "text" }).as("wanted"))
      .select(["caseId", jsonArrayFrom(latest).as("runs")]),
  );
  return new Map(rows.map(({ caseId, runs }) => [caseId, runs.reverse()]));
}

/** When the board's latest run started. */
export async function lastStart(): Promise<Date | undefined> {
  const latest = query.selectFrom("Run").select("startedAt").where(IN_TREND).orderBy("startedAt", "desc").limit(1);
  return (await firstOf(latest))?.startedAt;
}

/** `times` are when each case's latest runs started, latest first, in epoch milliseconds. */
async function activityWhere(filter: CaseFilter, condition: Condition): Promise<{ case: Case; times: number[] }[]> {
  const rows = await rowsOf(
    casesWithRuns(filter)
      // As JSON, since Prisma is slow to decode arrays.
      .select(({ fn }) => ["Case.id", "fields", fn.toJson(sql.ref<number[]>("recent")).as("times")])
      .where(condition),
  );
  return rows.map(({ id, fields, times }) => ({ case: { ...fields, id }, times }));
}

/** The cases that last ran in a span of time, or before it by no more than some multiples of their own recent span. */
export function casesLastSeen(filter: CaseFilter, { from, to, spans }: QuietSpan) {
  const earliest = sql`${from}::float8 - ${spans}::float8 * (recent[1] - recent[${RECENT_RUNS}])`;
  return activityWhere(filter, sql`recent[1] BETWEEN ${earliest} AND ${to}::float8`);
}

export function casesOfTests(filter: CaseFilter, tests: string[]) {
  return activityWhere(filter, sql`fields ->> 'test' = ${anyOf(tests)}`);
}
