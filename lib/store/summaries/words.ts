/** The days on which each word of the runs' searched text occurs. A span only grows, so it may be wider than it need be. */
import { type Db, db, sql } from "@/lib/store/db";
import { containsAll } from "@/lib/store/runs/filter";
import { type ChangedCase, changedTable } from "./changes";

/** Text that is part of more words than this is quicker to seek in the runs themselves. */
const MOST_MATCHED = 2000;

/** A run's text begins with its id, which is left out. */
export async function summariseWords(tx: Db, cases: ChangedCase[]): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "Word" (id, word, "firstDay", "lastDay")
    SELECT md5(word), word, min(day), max(day) FROM ${changedTable(cases)},
      LATERAL (SELECT search, date_trunc('day', "startedAt") AS day FROM "Run" WHERE "caseId" = case_id AND "startedAt" >= since OFFSET 0) own,
      unnest((string_to_array(search, ' '))[2:]) word
    GROUP BY word
    ON CONFLICT (id) DO UPDATE SET "firstDay" = least("Word"."firstDay", excluded."firstDay"), "lastDay" = greatest("Word"."lastDay", excluded."lastDay")
    WHERE excluded."firstDay" < "Word"."firstDay" OR excluded."lastDay" > "Word"."lastDay"`;
}

/** The days of the words that contain this text: "never" where there are none, and "unknown" where there are too many. */
export async function daysWith(text: string): Promise<{ firstDay: Date; lastDay: Date } | "never" | "unknown"> {
  const [row] = await db().$queryRaw<{ words: number; firstDay: Date; lastDay: Date }[]>`
    SELECT count(*)::int AS words, min("firstDay") AS "firstDay", max("lastDay") AS "lastDay"
    FROM (SELECT "firstDay", "lastDay" FROM "Word" WHERE ${containsAll(sql`word`, [text])} LIMIT ${MOST_MATCHED + 1}) matched`;
  if (!row?.words) return "never";
  return row.words > MOST_MATCHED ? "unknown" : row;
}
