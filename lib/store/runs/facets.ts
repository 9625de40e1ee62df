/** For each filter menu, the values that have runs under all the other filters. */
import { omit } from "es-toolkit";
import { type Expression, sql } from "kysely";
import { caseFilterSchema, type Facets, OFTEN_UNSET, type RunFilter } from "@/lib/domain/runs/filters";
import { VERDICTS } from "@/lib/domain/runs/verdicts";
import { allOf, bracketed, firstOf, query } from "@/lib/store/query";
import { orNotFound } from "@/lib/util/problem";
import { CASE_COLUMNS, casesMatching, MODEL_NAME } from "./cases";
import { caseConditions, ownConditions, runConditions } from "./filter";
import { MOST_COUNTED } from "./list";

export type FacetFilter = RunFilter & { scored?: boolean };

const CASE_FILTERS = caseFilterSchema.keyof().options;
const RUNS_SAMPLED = 2000;
const MOST_LISTED = 200;

const listed = (values: Expression<unknown>) => sql<string[]>`to_jsonb(ARRAY${values})`;

function runsUnder(filter: FacetFilter) {
  return query.selectFrom("Run").where(allOf([...runConditions(filter), filter.scored && sql<boolean>`scored`]));
}

function latestUnder(filter: FacetFilter, limit: number) {
  return runsUnder(filter)
    .select(["caseId", "startedAt", "verdict", "build", "branch"])
    .orderBy("startedAt", "desc")
    .limit(limit);
}

/** Words are slow to seek, so the latest runs that have them are read once, into `found`, for the menus to share. */
const FOUND = sql<{ caseId: string; startedAt: Date }>`found`;

/** Newest first. */
function valuesOfRuns(facet: "build" | "branch" | "verdict", filter: FacetFilter) {
  const others = omit(filter, facet === "branch" ? ["branch", "branchRole"] : [facet]);
  const canShare =
    filter.q &&
    runConditions(others).length === ownConditions(filter).length &&
    caseConditions(filter).length + unsetIn(filter).length === 0;
  const sample = canShare ? FOUND : latestUnder(others, filter.q ? MOST_COUNTED : RUNS_SAMPLED);
  // On a large board the sample is one night, and the builds' summaries reach further back.
  const reachesBack = facet !== "verdict" && runConditions(others).length === 0 && !filter.scored;
  const older = sql`UNION ALL SELECT ${sql.id(facet === "build" ? "name" : facet)}, "lastAt" FROM "Build" WHERE runs > 0`;
  return sql`(
    SELECT value FROM (SELECT ${sql.id(facet)}, "startedAt" FROM ${sample} sample ${reachesBack ? older : sql``}) seen(value, at)
    WHERE value IS NOT NULL GROUP BY value ORDER BY ${facet === "verdict" ? sql`value` : sql`max(at) DESC`} LIMIT ${MOST_LISTED})`;
}

/** One verdict at a time and in the index's order, or the planner would seek an absent one through every run. */
function verdictsUnder(filter: FacetFilter) {
  const latest = VERDICTS.toSorted().map((verdict) =>
    bracketed(
      runsUnder({ ...filter, verdict })
        .select("verdict")
        .orderBy("startedAt", "desc")
        .limit(1),
    ),
  );
  return sql`(${sql.join(latest, sql` UNION ALL `)})`;
}

const COLUMN_OF = { model: "modelKey", hardware: "hardware" } as const;
const unsetIn = ({ without }: FacetFilter) => OFTEN_UNSET.filter((name) => without?.split(",").includes(name));

/** Less what these menus ask for, which may be a value or none. */
function lessMenus(filter: FacetFilter, menus: readonly (keyof FacetFilter)[]): FacetFilter {
  const without = filter.without
    ?.split(",")
    .filter((key) => !OFTEN_UNSET.some((name) => name === key && menus.includes(name)));
  return { ...omit(filter, menus), without: without?.join() || undefined };
}

/** In the index's order, so that a board where every run has one reads none. */
function unsetUnder(filter: FacetFilter) {
  const found = OFTEN_UNSET.map((name) =>
    bracketed(
      runsUnder(lessMenus(filter, [name]))
        .select(sql.lit(name).as("name"))
        .where(COLUMN_OF[name], "is", null)
        .orderBy(COLUMN_OF[name])
        .orderBy("startedAt")
        .limit(1),
    ),
  );
  return sql`(${sql.join(found, sql` UNION ALL `)})`;
}

export async function facetValues(filter: FacetFilter): Promise<Facets> {
  const ofAnyCase = lessMenus(filter, CASE_FILTERS);
  const withRuns = filter.q
    ? query.selectFrom(FOUND.as("found")).select("caseId")
    : runsUnder(ofAnyCase).select("caseId");
  const cases = casesMatching()
    .select([MODEL_NAME.as("model"), ...CASE_COLUMNS])
    .$if(Boolean(filter.scored), (all) =>
      all.where("id", "in", query.selectFrom("CaseSummary").select("id").where("scored", "=", true)),
    )
    .$if(ownConditions(ofAnyCase).length > 0, (all) => all.where("id", "in", withRuns))
    .groupBy([...CASE_COLUMNS]);
  const statement = query
    .with(
      (table) => table("found").materialized(),
      () => latestUnder(ofAnyCase, MOST_COUNTED),
    )
    .with("cases", () => cases);
  const fitting = (asked: FacetFilter) =>
    allOf([
      ...caseConditions(asked),
      ...unsetIn(asked).map((name) => sql<boolean>`${sql.id(COLUMN_OF[name])} IS NULL`),
    ]);
  const ofCases = (own: (keyof FacetFilter)[], key: string, shown = key) =>
    listed(
      sql`(SELECT ${sql.raw(shown)}::text FROM cases WHERE ${fitting(lessMenus(filter, own))} AND ${sql.raw(key)} IS NOT NULL GROUP BY ${sql.raw(key)} LIMIT 500)`,
    );
  const facets = await firstOf(
    statement.selectNoFrom([
      ofCases(["model"], '"modelKey"', "min(model)").as("model"),
      ...(["hardware", "kind", "concurrency", "precision", "framework"] as const).map((name) =>
        ofCases([name], name).as(name),
      ),
      ofCases(["isl", "osl"], "(isl || '/' || osl)").as("lengths"),
      listed(valuesOfRuns("build", filter)).as("build"),
      listed(valuesOfRuns("branch", filter)).as("branch"),
      listed(filter.q ? valuesOfRuns("verdict", filter) : verdictsUnder(filter)).as("verdict"),
      listed(unsetUnder(filter)).as("without"),
    ]),
  );
  return orNotFound(facets, "such filter");
}
