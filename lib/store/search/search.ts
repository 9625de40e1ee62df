import { type Expression, sql } from "kysely";
import type { Case } from "@/lib/domain/regressions/trends";
import { normaliseModel } from "@/lib/domain/runs/names";
import type { SearchResults } from "@/lib/domain/search/search";
import { firstOf, query, rowsOf } from "@/lib/store/query";
import { MODEL_NAME, summarisedCases, toCase } from "@/lib/store/runs/cases";
import { containsAll, hasWords } from "@/lib/store/runs/filter";

const LAST_RUN = sql<number | null>`recent[1]`;
const casesWith = (words: string[]) => summarisedCases().where(hasWords(words));

/** An exact match comes first, then the latest. */
export async function namesMatching(
  words: string[],
  limit: number,
): Promise<Pick<SearchResults, "builds" | "models" | "tests" | "studies">> {
  function among(names: Expression<{ name: string; at: unknown }>, inName = words) {
    const best = query
      .selectFrom(sql<{ name: string; at: unknown }>`${names}`.as("names"))
      .select(sql`jsonb_build_object('name', name)`.as("match"))
      .where("name", "is not", null)
      .where(containsAll(sql`lower(name)`, inName))
      .groupBy("name")
      .orderBy(sql`lower(name) = ${words.join(" ")} DESC, max(at) DESC NULLS LAST, name`)
      .limit(limit);
    return sql<{ name: string }[]>`to_jsonb(ARRAY${best})`;
  }
  const found = await firstOf(
    query.selectNoFrom([
      among(query.selectFrom("Build").select(["name", "firstAt as at"]).where("runs", ">", 0)).as("builds"),
      among(
        casesWith(words)
          .select(({ fn }) => [MODEL_NAME.as("name"), fn.max(LAST_RUN).as("at")])
          .groupBy("modelKey"),
        words.map(normaliseModel),
      ).as("models"),
      among(casesWith(words).select([sql<string>`unnest(tests)`.as("name"), LAST_RUN.as("at")])).as("tests"),
      among(
        query
          .selectFrom("Run")
          .select(["study as name", "startedAt as at"])
          .where("study", "is not", null)
          .$narrowType<{ name: string }>(),
      ).as("studies"),
    ]),
  );
  return found ?? { builds: [], models: [], tests: [], studies: [] };
}

export async function casesWithWords(words: string[], limit: number): Promise<Case[]> {
  const latestFirst = casesWith(words)
    .orderBy(LAST_RUN, (order) => order.desc().nullsLast())
    .orderBy("Case.id");
  return (await rowsOf(latestFirst.select(["Case.id", "fields"]).limit(limit))).map(toCase);
}

/** When the latest runs, this many, began. Undefined on a board that has fewer. */
export async function startOfLatest(runs: number): Promise<string | undefined> {
  const run = await firstOf(
    query.selectFrom("Run").select("startedAt").orderBy("startedAt", "desc").offset(runs).limit(1),
  );
  return run?.startedAt.toISOString();
}
