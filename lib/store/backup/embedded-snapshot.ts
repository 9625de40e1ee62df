/**
 * The embedded database has one connection, so a transaction as long as a backup would stop the board. Its snapshot is
 * made of short queries instead. A row written after the start is known by its transaction id, and left out. A row
 * changed or deleted after the start is first copied aside, by a trigger that lasts as long as the backup. A row that
 * is not changed never moves, so both kinds are paged through by their place in the table's file.
 */

import { sql } from "kysely";
import { z } from "zod";
import { type Db, db, transaction } from "@/lib/store/db";
import { firstOf, query, rowsOf } from "@/lib/store/query";
import { BLOCKS, ownTables } from "@/lib/store/system-tables";
import { Problem } from "@/lib/util/problem";
import { identifier, literal, rowAsJson, runScript, schemaVersion, type Table, tablesOf } from "./catalog";
import { FIRST_PAGE_ROWS, nextPageRows, type Snapshot } from "./pages";

const SCHEMA = "backup_snapshot";
const BLOCKS_AT_ONCE = 64;
const pageSchema = z.array(z.object({ at: z.string(), line: z.string() }));
const shared = globalThis as { stressboardBackingUp?: boolean };

/** The triggers go with it. A killed server leaves them, so this runs at start too. */
export async function dropEmbeddedSnapshot(tx: Db = db()): Promise<void> {
  await tx.$executeRawUnsafe(`DROP SCHEMA IF EXISTS ${SCHEMA} CASCADE`);
}

async function begin(tx: Db): Promise<Snapshot> {
  await dropEmbeddedSnapshot(tx);
  const [version, tables] = [await schemaVersion(tx), await tablesOf(tx)];
  const start = await firstOf(query.selectNoFrom(sql<string>`pg_current_xact_id()::xid::text`.as("id")), tx);
  const predates = (xmin: string): string => `age(${xmin}) > age('${start?.id}'::xid)`;
  const triggers = tables.map(
    ({ name }) =>
      `CREATE TRIGGER ${SCHEMA} AFTER UPDATE OR DELETE ON ${identifier(name)} FOR EACH ROW EXECUTE FUNCTION ${SCHEMA}.copy_aside();`,
  );
  await runScript(
    tx,
    `CREATE SCHEMA ${SCHEMA};
    CREATE UNLOGGED TABLE ${SCHEMA}.aside (source text, place tid, content text, PRIMARY KEY (source, place));
    CREATE FUNCTION ${SCHEMA}.copy_aside() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      IF ${predates("OLD.xmin")} THEN INSERT INTO ${SCHEMA}.aside VALUES (TG_TABLE_NAME, OLD.ctid, OLD::text); END IF;
      RETURN NULL;
    END $$;
    ${triggers.join("\n")}`,
  );
  // Measured now, since a vacuum may later cut off blocks whose rows were copied aside.
  const sizes = await rowsOf(ownTables.select(BLOCKS.as("blocks")), tx);
  const blocksOf = new Map(sizes.map(({ name, blocks }) => [name, blocks]));
  return { version, tables, pages: (table) => pagesOf(table, blocksOf.get(table.name) ?? 0, predates("xmin")) };
}

async function* pagesOf(table: Table, blocks: number, isOld: string): AsyncGenerator<string[]> {
  const name = identifier(table.name);
  let [count, after, end] = [FIRST_PAGE_ROWS, "(0,0)", BLOCKS_AT_ONCE];
  while (end - BLOCKS_AT_ONCE < blocks) {
    const inRange = (place: string): string => `${place} > '${after}' AND ${place} < '(${end},0)'`;
    const page = await db().$queryRawUnsafe(`
      SELECT _place::text AS at, ${rowAsJson(table)} AS line FROM (
        SELECT ctid AS _place, * FROM ${name} WHERE ${inRange("ctid")} AND ${isOld}
        UNION ALL
        SELECT place, (whole).* FROM (
          SELECT place, content::${name} AS whole FROM ${SCHEMA}.aside
          WHERE source = ${literal(table.name)} AND ${inRange("place")} ORDER BY place LIMIT ${count}) changed
        ORDER BY 1 LIMIT ${count}) page
      ORDER BY _place`);
    const rows = pageSchema.parse(page);
    const lines = rows.map(({ line }) => line);
    yield lines;
    if (rows.length < count) [after, end] = [`(${end},0)`, end + BLOCKS_AT_ONCE];
    else after = rows.at(-1)?.at ?? after;
    count = nextPageRows(count, lines);
  }
}

export async function withEmbeddedSnapshot<T>(work: (snapshot: Snapshot) => Promise<T>): Promise<T> {
  if (shared.stressboardBackingUp) throw new Problem(503, "Another backup is being made. Try again once it is done.");
  shared.stressboardBackingUp = true;
  try {
    return await work(await transaction(begin));
  } finally {
    await dropEmbeddedSnapshot().finally(() => {
      shared.stressboardBackingUp = false;
    });
  }
}
