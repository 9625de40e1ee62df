import type { Case } from "@/lib/domain/regressions/trends";
import type { SearchResults } from "@/lib/domain/search/search";
import { db, type Sql, sql } from "@/lib/store/db";
import { type CaseRow, toCase } from "@/lib/store/runs/cases";
import { CURRENT, containsAll, MODEL_NAME, SUMMARISED_CASES } from "@/lib/store/runs/legacy";

type Names = Pick<SearchResults, "builds" | "models" | "tests">;

/** An exact match comes first, then the latest. */
export async function namesMatching(words: string[], limit: number): Promise<Names> {
  const mayMatch = containsAll(sql`search`, words);
  const among = (names: Sql): Sql => sql`to_jsonb(ARRAY(
    SELECT jsonb_build_object('name', name) FROM (${names}) names WHERE name IS NOT NULL AND ${containsAll(sql`lower(name)`, words)}
    GROUP BY name ORDER BY lower(name) = ${words.join(" ")} DESC, max(at) DESC NULLS LAST, name LIMIT ${limit}))`;
  const [row] = await db().$queryRaw<Names[]>`
    SELECT ${among(sql`SELECT name, "lastAt" AS at FROM "Build"`)} AS builds,
      ${among(sql`SELECT ${MODEL_NAME} AS name, max(recent[1]) AS at FROM ${SUMMARISED_CASES} WHERE ${CURRENT} AND ${mayMatch} GROUP BY "modelKey"`)} AS models,
      ${among(sql`SELECT unnest(tests) AS name, recent[1] AS at FROM "CaseSummary" WHERE ${mayMatch}`)} AS tests`;
  return row ?? { builds: [], models: [], tests: [] };
}

export async function casesMatching(words: string[], limit: number): Promise<Case[]> {
  const rows = await db().$queryRaw<CaseRow[]>`
    SELECT id, fields FROM ${SUMMARISED_CASES} WHERE ${CURRENT} AND ${containsAll(sql`search`, words)} ORDER BY recent[1] DESC NULLS LAST, id LIMIT ${limit}`;
  return rows.map(toCase);
}

/** When the latest runs, this many, began. Undefined on a board that has fewer. */
export async function startOfLatest(runs: number): Promise<string | undefined> {
  const [row] = await db().$queryRaw<{ at: Date }[]>`
    SELECT "startedAt" AS at FROM "Run" ORDER BY "startedAt" DESC OFFSET ${runs} LIMIT 1`;
  return row?.at.toISOString();
}
