import { FACETS, type Facet, type Facets, type RunFilter } from "@/lib/domain/runs/filters";
import { VERDICTS } from "@/lib/domain/runs/run";
import { db, empty, join, raw, type Sql, sql } from "@/lib/store/db";
import {
  allOf,
  CURRENT,
  caseConditions,
  MODEL_NAME,
  ownConditions,
  restricts,
  runConditions,
  SUMMARISED_CASES,
} from "./legacy";
import { MOST_COUNTED } from "./list";

export type FacetFilter = RunFilter & { scored?: boolean };

const CASE_VALUES: Partial<Record<Facet, Sql>> = {
  model: sql`"modelKey"`,
  hardware: sql`hardware`,
  kind: sql`kind`,
  concurrency: sql`concurrency::text`,
  precision: sql`precision`,
  framework: sql`framework`,
  lengths: sql`isl || '/' || osl`,
};
const RUNS_SAMPLED = 2000;
const MOST_LISTED = 200;

const latestWhere = (conditions: Sql): Sql => sql`
  SELECT "caseId", "startedAt", verdict, build, branch FROM "Run" WHERE ${conditions} ORDER BY "startedAt" DESC LIMIT ${MOST_COUNTED}`;

function valuesOf(facet: Facet, filter: FacetFilter): Sql {
  const others: RunFilter = {
    ...filter,
    ...(facet === "lengths" ? { isl: undefined, osl: undefined } : { [facet]: undefined }),
  };
  const ofCase = CASE_VALUES[facet];
  if (ofCase)
    return sql`SELECT ${facet === "model" ? sql`min(model)` : ofCase} FROM matching_cases WHERE ${caseConditions(others)} AND ${ofCase} IS NOT NULL GROUP BY ${ofCase} LIMIT 500`;
  const [column, matching] = [raw(facet), allOf([runConditions(others), filter.scored && sql`scored`])];
  if (filter.q) {
    // The shared runs are of every case, and lack the other values of this menu's own filter.
    const canShare = !Reflect.get(filter, facet) && !restricts(caseConditions(filter));
    const runs = canShare ? sql`with_words` : sql`(${latestWhere(matching)}) own`;
    return sql`
      SELECT ${column} FROM ${runs} WHERE ${column} IS NOT NULL
      GROUP BY ${column} ORDER BY ${facet === "verdict" ? column : sql`max("startedAt") DESC`} LIMIT ${MOST_LISTED}`;
  }
  if (facet === "verdict") {
    // One verdict at a time and in the index's order, or the planner would seek an absent one through every run.
    const latest = (verdict: string): Sql =>
      sql`(SELECT verdict FROM "Run" WHERE verdict = ${verdict} AND ${matching} ORDER BY "startedAt" DESC LIMIT 1)`;
    return join(VERDICTS.toSorted().map(latest), " UNION ALL ");
  }
  // On a large board the sample is one night.
  const everyBuild = facet === "build" && !restricts(matching) && !filter.scored;
  return sql`
    SELECT value FROM (
      (SELECT ${column} AS value, "startedAt" FROM "Run" WHERE ${matching} ORDER BY "startedAt" DESC LIMIT ${RUNS_SAMPLED})
      ${everyBuild ? sql`UNION ALL SELECT name, "lastAt" FROM "Build"` : empty}) recent
    WHERE value IS NOT NULL GROUP BY value ORDER BY max("startedAt") DESC LIMIT ${MOST_LISTED}`;
}

/** For each filter, the values that have runs under all the others. Builds come newest first. */
export async function facetValues(filter: FacetFilter): Promise<Facets> {
  const [own, scored] = [ownConditions(filter), filter.scored && sql`scored`];
  // Words are slow to seek, so the latest runs that have them are read once, for the menus to share.
  const withWords = sql`with_words AS MATERIALIZED (${latestWhere(allOf([own, scored]))}),`;
  const runs = filter.q ? sql`with_words` : sql`"Run" WHERE ${allOf([own, scored])}`;
  const hasRun = restricts(own) && sql`id IN (SELECT "caseId" FROM ${runs})`;
  const selects = FACETS.map((facet) => sql`${facet}::text, to_jsonb(ARRAY(${valuesOf(facet, filter)}))`);
  const [row] = await db().$queryRaw<{ facets: Facets }[]>`
    WITH ${filter.q ? withWords : empty} matching_cases AS (
      SELECT ${MODEL_NAME} AS model, "modelKey", hardware, kind, concurrency, precision, framework, isl, osl FROM ${scored ? SUMMARISED_CASES : sql`"Case"`}
      WHERE ${allOf([CURRENT, scored, hasRun])} GROUP BY "modelKey", hardware, kind, concurrency, precision, framework, isl, osl)
    SELECT jsonb_build_object(${join(selects)}) AS facets`;
  return row?.facets as Facets;
}
