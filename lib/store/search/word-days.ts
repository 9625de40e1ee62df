/** The days on which each word of the runs' searched text occurs. A span only grows, so it may be wider than it need be. */
import { sql } from "kysely";
import type { Db } from "@/lib/store/db";
import { count, execute, firstOf, query } from "@/lib/store/query";
import { containsAll } from "@/lib/store/runs/filter";
import { type ChangedCase, changedTable } from "@/lib/store/summaries/changes";

/** Text that is part of more words than this is quicker to seek in the runs themselves. */
const MOST_MATCHED = 2000;

export async function summariseWords(tx: Db, cases: ChangedCase[]): Promise<void> {
  // A run's text begins with its id, which is left out.
  const words = query
    .selectFrom("Run")
    .select([
      sql<string>`unnest((string_to_array(search, ' '))[2:])`.as("word"),
      sql<Date>`date_trunc('day', "startedAt")`.as("day"),
    ])
    .where("caseId", "=", sql.ref<string>("changed.caseId"))
    .where("position", ">=", sql.ref<string>("changed.since"));
  const spans = query
    .selectFrom(changedTable(cases))
    .crossJoinLateral(words.as("words"))
    .select(({ fn }) => [
      fn("md5", ["word"]).as("id"),
      "word",
      fn.min("day").as("firstDay"),
      fn.max("day").as("lastDay"),
    ])
    .groupBy("word");
  const saving = query
    .insertInto("Word")
    .columns(["id", "word", "firstDay", "lastDay"])
    .expression(spans)
    .onConflict((conflict) =>
      conflict
        .column("id")
        .doUpdateSet(({ fn }) => ({
          firstDay: fn("least", ["Word.firstDay", "excluded.firstDay"]),
          lastDay: fn("greatest", ["Word.lastDay", "excluded.lastDay"]),
        }))
        .where((row) =>
          row("excluded.firstDay", "<", row.ref("Word.firstDay")).or("excluded.lastDay", ">", row.ref("Word.lastDay")),
        ),
    );
  await execute(saving, tx);
}

/** The days of the words that contain this text: "never" where there are none, and "unknown" where there are too many. */
export async function daysWith(text: string): Promise<{ firstDay: Date; lastDay: Date } | "never" | "unknown"> {
  const matched = query
    .selectFrom("Word")
    .selectAll()
    .where(containsAll(sql.ref("word"), [text]));
  const span = await firstOf(
    query
      .selectFrom(matched.limit(MOST_MATCHED + 1).as("matched"))
      .select(({ fn }) => [count().as("words"), fn.min("firstDay").as("firstDay"), fn.max("lastDay").as("lastDay")]),
  );
  if (!span?.words) return "never";
  return span.words > MOST_MATCHED ? "unknown" : span;
}
