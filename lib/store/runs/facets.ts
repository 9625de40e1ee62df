/** For each filter menu, the values that have runs under all the other filters. */

import { omit } from "es-toolkit";
import { type Expression, sql } from "kysely";
import { caseFilterSchema, type Facets, OFTEN_UNSET, type RunFilter } from "@/lib/domain/runs/filters";
import { VERDICTS } from "@/lib/domain/runs/verdicts";
import { allOf, anyOf, bracketed, firstOf, query } from "@/lib/store/query";
import { orNotFound } from "@/lib/util/problem";
import { CASE_COLUMNS, casesMatching } from "./cases";
import { run } from "./counting";
import { caseConditions, ownConditions, runConditions } from "./filter";

export type FacetFilter = RunFilter & {
  scored?: boolean;
  /** Only these runs. Words are slow to seek, so they are sought once for all the menus. */
  ids?: string[];
};

const CASE_FILTERS = caseFilterSchema.keyof().options;
const WAYS = CASE_COLUMNS.filter((name) => name !== "modelKey");
const RUNS_SAMPLED = 2000;
const MOST_LISTED = 200;

const listed = (values: Expression<unknown>) => sql<string[]>`to_jsonb(ARRAY${values})`;

function runsUnder(filter: FacetFilter) {
  return query
    .selectFrom("Run")
    .where(
      allOf([
        ...runConditions(filter),
        filter.scored && sql<boolean>`scored`,
        filter.ids && run("id", "=", anyOf(filter.ids)),
      ]),
    );
}

/** Newest first. */
function valuesOfRuns(facet: "build" | "branch" | "verdict", filter: FacetFilter) {
  const others = omit(filter, facet === "branch" ? ["branch", "branchRole"] : [facet]);
  const sample = runsUnder(others).select([facet, "startedAt"]).orderBy("startedAt", "desc").limit(RUNS_SAMPLED);
  // On a large board the sample is one night, and the builds' summaries reach further back.
  const reachesBack = facet !== "verdict" && runConditions(others).length === 0 && !filter.scored && !filter.ids;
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

export const withoutMenus = (filter: RunFilter): RunFilter =>
  lessMenus(filter, [...CASE_FILTERS, "build", "branch", "branchRole", "verdict"]);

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
  const withRuns = runsUnder(ofAnyCase).select("caseId");
  const cases = casesMatching()
    .select([sql<string>`fields ->> 'model'`.as("model"), ...CASE_COLUMNS])
    .$if(Boolean(filter.scored), (all) =>
      all.where("id", "in", query.selectFrom("CaseSummary").select("id").where("scored", "=", true)),
    )
    .$if(Boolean(filter.ids) || ownConditions(ofAnyCase).length > 0, (all) => all.where("id", "in", withRuns));
  const fitting = (asked: FacetFilter) =>
    allOf([
      ...caseConditions(asked),
      ...unsetIn(asked).map((name) => sql<boolean>`${sql.id(COLUMN_OF[name])} IS NULL`),
    ]);
  // A large board has many models, and few ways of running them.
  const ofModel = fitting(
    lessMenus(
      filter,
      CASE_FILTERS.filter((name) => name !== "model"),
    ),
  );
  const statement = query
    .with("cases", () => cases)
    .with("ways", (tables) => tables.selectFrom("cases").select(WAYS).distinct().where(ofModel));
  const ofCases = (own: (keyof FacetFilter)[], key: string, shown = key) => {
    const [table, others] = [own.includes("model") ? "cases" : "ways", fitting(lessMenus(filter, [...own, "model"]))];
    return listed(
      sql`(SELECT ${sql.raw(shown)}::text FROM ${sql.id(table)} WHERE ${others} AND (${sql.raw(key)}) IS NOT NULL GROUP BY ${sql.raw(key)} LIMIT 500)`,
    );
  };
  const facets = await firstOf(
    statement.selectNoFrom([
      ofCases(["model"], '"modelKey"', 'min(model COLLATE "C")').as("model"),
      ...(["hardware", "kind", "concurrency", "precision", "framework"] as const).map((name) =>
        ofCases([name], name).as(name),
      ),
      ofCases(["isl", "osl"], "isl, osl", "(isl || '/' || osl)").as("lengths"),
      listed(valuesOfRuns("build", filter)).as("build"),
      listed(valuesOfRuns("branch", filter)).as("branch"),
      listed(filter.ids ? valuesOfRuns("verdict", filter) : verdictsUnder(filter)).as("verdict"),
      listed(unsetUnder(filter)).as("without"),
    ]),
  );
  return orNotFound(facets, "such filter");
}
