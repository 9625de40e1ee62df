/** What followers have sent. It is in the database, so that any server can take the next piece or join them all. */
import { sql } from "kysely";
import { type Db, db } from "@/lib/store/db";
import { execute, firstOf, query, rowsOf, tableOf } from "@/lib/store/query";
import type { Tables } from "@/lib/store/tables";

/** A piece is up to 1 MB, and most are a few kB. */
const READ_AT_ONCE = 32;
const DELETED_AT_ONCE = 500;

const piecesOf = (id: string) => query.selectFrom("LivePiece").where("liveRunId", "=", id);

/** They are numbered from 0, with no gap. */
export async function countPieces(id: string, tx?: Db): Promise<number> {
  const last = await firstOf(piecesOf(id).select("number").orderBy("number", "desc").limit(1), tx);
  return last ? last.number + 1 : 0;
}

/** `data` is in base64. */
export async function insertPieces(
  tx: Db,
  id: string,
  pieces: { number: number; file: number; data: string }[],
): Promise<void> {
  const given = query
    .selectFrom(tableOf(pieces, { number: "int", file: "int", data: "text" }).as("given"))
    .select([sql`${id}::text`.as("id"), "number", "file", sql`decode(data, 'base64')`.as("data")]);
  await execute(query.insertInto("LivePiece").columns(["liveRunId", "number", "file", "data"]).expression(given), tx);
}

export async function* piecesInOrder(id: string): AsyncGenerator<Pick<Tables["LivePiece"], "file" | "data">> {
  for (let first = 0; ; first += READ_AT_ONCE) {
    const some = piecesOf(id)
      .select(["file", "data"])
      .where("number", ">=", first)
      .where("number", "<", first + READ_AT_ONCE);
    const rows = await rowsOf(some.orderBy("number"));
    yield* rows;
    if (rows.length < READ_AT_ONCE) return;
  }
}

/** Deletes some of the pieces of runs that have finished, or were lost before a time. The last go first, which leaves no gap. */
export function deleteSpentPieces(lostBefore: Date): Promise<number> {
  const first = sql<string | null>`(SELECT min("liveRunId") FROM "LivePiece")`;
  const next = sql<string | null>`(SELECT min("liveRunId") FROM "LivePiece" WHERE "liveRunId" > holders.id)`;
  // Hopping from each run to the next reads one index entry for each.
  const spent = query
    .withRecursive("holders", (statement) =>
      statement
        .selectNoFrom(first.as("id"))
        .unionAll(sql<{ id: string | null }>`SELECT ${next} FROM holders WHERE id IS NOT NULL`),
    )
    .selectFrom("holders")
    .innerJoin("LiveRun", "LiveRun.id", "holders.id")
    .select("LiveRun.id")
    .where((row) => row("state", "=", "finished").or(row("state", "=", "lost").and("updatedAt", "<", lostBefore)));
  return firstOf(spent.limit(1)).then(async (found) => {
    if (!found) return 0;
    const from = (await countPieces(found.id)) - DELETED_AT_ONCE;
    return (await db().livePiece.deleteMany({ where: { liveRunId: found.id, number: { gte: from } } })).count;
  });
}
