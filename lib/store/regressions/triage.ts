/** Stored regressions, grouped by their first bad build and their state. */
import { sumBy } from "es-toolkit";
import { type Expression, sql } from "kysely";
import type { GroupExtent, ListedRegression, RegressionGroup } from "@/lib/domain/regressions/regression";
import { TRIAGE_STATES, type TriageFilter, type TriageState } from "@/lib/domain/regressions/trends";
import { allOf, anyOf, type Condition, count, query, rowsOf, tableOf } from "@/lib/store/query";
import { caseConditions } from "@/lib/store/runs/filter";
import { IS_DISMISSED } from "@/lib/store/triage/dismissed";
import { isPresent } from "@/lib/util/collections";
import { REGRESSION_COLUMNS, withRuns } from "./rows";

const NAMED_MODELS = 3;

/** EXISTS lets the planner hash what is accepted once, where `&&` would go through all of it for each row. */
export const IS_ACCEPTED = sql<boolean>`EXISTS (
  SELECT FROM unnest("acceptedAs") own WHERE own IN (SELECT unnest("runIds") FROM "Acceptance"))`;

/** With a metric, that metric must be confirmed. */
function isConfirmed(metric?: string): Expression<boolean> {
  return metric
    ? sql`jsonb_path_exists(episodes, '$[*] ? (@.metric == $metric).confirmedInId', ${JSON.stringify({ metric })}::jsonb)`
    : sql`"confirmedAt" IS NOT NULL`;
}

/** With a metric, a regression in which that metric is back is recovered, whatever its others do. */
function stateOf(metric?: string): Expression<TriageState> {
  const isBack = metric
    ? sql`jsonb_path_exists(episodes, '$[*] ? (@.metric == $metric).recoveredInId', ${JSON.stringify({ metric })}::jsonb)`
    : sql`"recoveredAt" IS NOT NULL`;
  return sql`CASE WHEN ${isBack} THEN 'recovered' WHEN ${IS_ACCEPTED} THEN 'accepted'
    WHEN ${IS_DISMISSED} THEN 'dismissed' ELSE 'open' END`;
}

/** Open first, and recovered last. */
export const STATE_ORDER = sql<number>`array_position(${TRIAGE_STATES}::text[], state)`;

/** The regressions of the matching cases, with their states, as a table named `regression`. */
export function regressionsMatching(filter: TriageFilter & { metric?: string }, also?: Condition) {
  const ofCases = caseConditions(filter);
  const conditions = allOf([
    ofCases.length > 0 && sql<boolean>`"caseId" IN ${query.selectFrom("Case").select("id").where(allOf(ofCases))}`,
    filter.caseId && sql<boolean>`"caseId" = ${filter.caseId}`,
    filter.metric && sql<boolean>`episodes @> ${JSON.stringify([{ metric: filter.metric }])}::jsonb`,
    also,
  ]);
  return query.selectFrom(
    query
      .selectFrom("Regression")
      .selectAll()
      .select(sql<TriageState>`${stateOf(filter.metric)}`.as("state"))
      .select(sql<boolean>`${isConfirmed(filter.metric)}`.as("confirmed"))
      .where(conditions)
      .as("regression"),
  );
}

/** What `withRuns` makes a `ListedRegression` of. */
export const LISTED_COLUMNS = [
  ...REGRESSION_COLUMNS,
  "state",
  "acceptedAs",
  sql<number>`(SELECT "usableRuns" FROM "CaseSummary" WHERE id = "caseId") - "runsBefore" - 1`.as("runsSince"),
] as const;

/** By state, then the confirmed ones, then by size. */
export async function regressionGroups(filter: TriageFilter): Promise<RegressionGroup[]> {
  const rows = await rowsOf(
    regressionsMatching(filter)
      .select(["state", "onset as firstBadBuild"])
      .select(({ fn }) => [fn.max("size").as("size"), fn.min("startedAt").as("startedAt")])
      .select(sql<boolean>`bool_or(confirmed)`.as("confirmed"))
      .groupBy(["state", "onset"])
      .orderBy(STATE_ORDER)
      .orderBy(sql`bool_or(confirmed)`, "desc")
      .orderBy("size", "desc")
      .orderBy("onset"),
  );
  return rows.map((row) => ({ ...row, startedAt: row.startedAt.toISOString() }));
}

/** The builds whose regressions were later found to begin in an earlier one. */
export function movedBuilds(filter: TriageFilter) {
  return rowsOf(
    regressionsMatching(filter)
      .select([sql<string>`unnest("laterBuilds")`.as("firstBadBuild"), "onset as to"])
      .distinct()
      .orderBy("to"),
  );
}

function casesIn(groups: RegressionGroup[], filter: TriageFilter) {
  const builds = anyOf(groups.map(({ firstBadBuild }) => firstBadBuild));
  return regressionsMatching(filter, sql<boolean>`onset = ${builds}`).innerJoin("Case", "Case.id", "caseId");
}

/** The worst first. */
function hardwareOf(groups: RegressionGroup[], filter: TriageFilter) {
  return rowsOf(
    casesIn(groups, filter)
      .select(["state", "onset", "hardware", count().as("cases")])
      .groupBy(["state", "onset", "hardware"])
      .orderBy(({ fn }) => fn.max("size"), "desc")
      .orderBy("hardware"),
  );
}

/** A group can have hundreds of models, so they are counted here, and only the worst few are named. */
function modelsOf(groups: RegressionGroup[], filter: TriageFilter) {
  const eachModel = casesIn(groups, filter)
    .select(({ fn }) => ["state", "onset", "modelKey", fn.max("size").as("size")])
    .where("modelKey", "is not", null)
    .groupBy(["state", "onset", "modelKey"]);
  const worstKeys = sql`(array_agg("modelKey" ORDER BY size DESC, "modelKey" COLLATE "C"))[1:${sql.lit(NAMED_MODELS)}]`;
  const eachGroup = query
    .selectFrom(eachModel.as("model"))
    .select(["state", "onset", count().as("modelCount"), worstKeys.as("keys")])
    .groupBy(["state", "onset"]);
  const name = query
    .selectFrom("Case")
    .select(sql`min((fields ->> 'model') COLLATE "C")`.as("name"))
    .where("modelKey", "=", sql.ref<string>("key"))
    .where("mergedInto", "is", null);
  return rowsOf(
    query
      .selectFrom(eachGroup.as("grouped"))
      .select([
        "state",
        "onset",
        "modelCount",
        sql<string[]>`ARRAY(SELECT ${name} FROM unnest(keys) key)`.as("models"),
      ]),
  );
}

/** Cases are ordered by the change that a summary names, and not by its size against their noise. */
const LOST_THROUGHPUT = sql<number | null>`jsonb_path_query_first(episodes,
  '$[*] ? (@.metric == "output_throughput" && (!exists(@.recoveredInId) || $isOver == true)).change',
  jsonb_build_object('isOver', "recoveredAt" IS NOT NULL))::float`.as("throughput");
const LARGEST_CHANGE = sql<number>`abs((episodes -> 0 -> 'change')::float)`.as("largest");

/** Each group's worst regressions, or all of them; or else its worst among those that meet a condition. */
function worstOf(groups: RegressionGroup[], filter: TriageFilter, most?: number, among?: Condition) {
  const worst = regressionsMatching(filter, among)
    .select([...LISTED_COLUMNS, "onset", "confirmed", LOST_THROUGHPUT, LARGEST_CHANGE, "startedAt"])
    .where("onset", "=", sql.ref<string>("wanted.firstBadBuild"))
    .where("state", "=", sql.ref<TriageState>("wanted.state"))
    .orderBy("confirmed", "desc")
    .orderBy("throughput")
    .orderBy("largest", "desc")
    .orderBy("startedAt")
    .orderBy("firstBadId")
    .limit(most ?? null);
  return rowsOf(
    query
      .selectFrom(tableOf(groups, { firstBadBuild: "text", state: "text" }).as("wanted"))
      .crossJoinLateral(worst.as("worst"))
      .selectAll("worst")
      .orderBy("confirmed", "desc")
      .orderBy("throughput")
      .orderBy("largest", "desc")
      .orderBy("startedAt")
      .orderBy("firstBadId"),
  );
}

/** Each group with its `most` worst regressions, or with all of them. */
export async function groupsWithCases(
  groups: RegressionGroup[],
  filter: TriageFilter,
  most?: number,
): Promise<(RegressionGroup & GroupExtent & { regressions: ListedRegression[] })[]> {
  const triaged = groups.filter(({ state }) => state !== "open");
  const [hardware, models, worst, accepted] = await Promise.all([
    hardwareOf(groups, filter),
    modelsOf(groups, filter),
    worstOf(groups, filter, most).then(withRuns),
    triaged.length > 0 ? worstOf(triaged, filter, 1, IS_ACCEPTED) : [],
  ]);
  return groups.flatMap((group) => {
    const isOwn = ({ state, onset }: { state: TriageState; onset: string }): boolean =>
      state === group.state && onset === group.firstBadBuild;
    const [ownHardware, ownModels, regressions] = [hardware.filter(isOwn), models.find(isOwn), worst.filter(isOwn)];
    const extent = {
      caseCount: sumBy(ownHardware, ({ cases }) => cases),
      hardware: ownHardware.map((each) => each.hardware).filter(isPresent),
      models: ownModels?.models ?? [],
      modelCount: ownModels?.modelCount ?? 0,
      acceptedAs: accepted.find(isOwn)?.acceptedAs ?? [],
    };
    return regressions.length > 0 ? [{ ...group, ...extent, regressions }] : [];
  });
}
