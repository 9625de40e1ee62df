/**
 * A restore fills tables in a schema of its own, a page to a transaction, and swaps them in only when all has arrived.
 * So the board keeps answering, and a restore that fails has changed none of its tables.
 */

import { sql } from "kysely";
import { type Db, db, lock, transaction } from "@/lib/store/db";
import { forgetEarlierCases } from "@/lib/store/ingest/known-cases";
import { firstOf, query, rowsOf } from "@/lib/store/query";
import { forgetSettings } from "@/lib/store/settings/settings";
import { CURRENT_NAMESPACE, system } from "@/lib/store/system-tables";
import { newId } from "@/lib/util/ids";
import { messageOf, Problem } from "@/lib/util/problem";
import { listInWords } from "@/lib/util/text";
import { CARRIED_OVER, carryOver } from "./carried-over";
import { currentSchema, identifier, insertFromJson, isLasting, schemaVersion, type Table, tablesOf } from "./catalog";
import { replayMigrations } from "./migrations";
import { NO_TIMEOUT } from "./snapshot";

const PREFIX = "restoring_";
/** PostgreSQL's classes of error for a wrong value and a broken constraint. */
const BAD_ROWS = /Code: `2[23]\w{3}`/;

export interface Scratch {
  /** Takes JSON objects with commas between them. */
  load(table: string, rows: string): Promise<void>;
  /** Migrates what was loaded, and makes it the board's. `last` is the end of the same transaction. */
  swapIn(last: (tx: Db) => Promise<void>): Promise<void>;
  drop(): Promise<void>;
}

async function refuseUnlessEmpty(tx: Db, tables: Table[]): Promise<void> {
  const filled: string[] = [];
  for (const { name } of tables.filter((table) => isLasting(table) && !CARRIED_OVER.includes(table.name)))
    if (await firstOf(query.selectFrom(sql.id(name).as("any")).select(sql.lit(1).as("found")).limit(1), tx))
      filled.push(name);
  if (filled.length > 0)
    throw new Problem(
      409,
      `This board already holds data (${listInWords(filled)}), and a restore never overwrites any. Restore into a board started on a new data folder or database. Nothing was changed.`,
    );
}

/** What a killed server left, or another restore that is still going, which then fails. */
export async function dropScratchSchemas(tx: Db = db()): Promise<void> {
  const schemas = await rowsOf(
    system
      .selectFrom("pg_namespace")
      .select(({ cast }) => cast<string>("nspname", "text").as("name"))
      .where("nspname", "~", sql<string>`${`^${PREFIX}[0-9a-f]{20}$`}::text`),
    tx,
  );
  for (const { name } of schemas) await tx.$executeRawUnsafe(`DROP SCHEMA ${name} CASCADE`);
}

/** Tables come in any order, so foreign keys are taken off. Resolves to the statements that put them back. */
async function liftForeignKeys(tx: Db): Promise<string[]> {
  const keys = await rowsOf(
    system
      .selectFrom("pg_constraint")
      .select([
        sql<string>`conrelid::regclass::text`.as("owner"),
        sql<string>`quote_ident(conname)`.as("name"),
        sql<string>`pg_get_constraintdef(oid)`.as("definition"),
      ])
      .where("contype", "=", sql.lit("f"))
      .where("connamespace", "=", CURRENT_NAMESPACE),
    tx,
  );
  for (const { owner, name } of keys) await tx.$executeRawUnsafe(`ALTER TABLE ${owner} DROP CONSTRAINT ${name}`);
  return keys.map(({ owner, name, definition }) => `ALTER TABLE ${owner} ADD CONSTRAINT ${name} ${definition}`);
}

async function advanceSequences(tx: Db, tables: Table[]): Promise<void> {
  for (const table of tables)
    for (const column of table.columns.filter(({ type }) => /^(?:integer|bigint)$/.test(type))) {
      const sequence = sql<string | null>`pg_get_serial_sequence(${identifier(table.name)}, ${column.name})`;
      const found = await firstOf(query.selectNoFrom(sequence.as("sequence")), tx);
      if (found?.sequence)
        await tx.$executeRawUnsafe(
          `SELECT setval($1::text::regclass, max(${identifier(column.name)})) FROM ${identifier(table.name)}`,
          found.sequence,
        );
    }
}

/** Makes empty tables as they were at that version of the schema. */
export async function openScratch(version: number): Promise<Scratch> {
  const [scratch, live, liveTables] = [PREFIX + newId(), identifier(await currentSchema(db())), await tablesOf(db())];
  const latest = await schemaVersion(db());
  if (version > latest)
    throw new Problem(
      422,
      "This backup was made by a newer Stressboard, so upgrade before restoring it. Nothing was changed.",
    );
  await refuseUnlessEmpty(db(), liveTables);

  const inScratch = <T>(work: (tx: Db) => Promise<T>): Promise<T> =>
    transaction(async (tx) => {
      await lock(tx, ["restore"]);
      // The board's schema stays on the path for its extensions, so a name would mean its table if ours were gone.
      await tx.$executeRawUnsafe(`SET LOCAL search_path = ${scratch}, ${live}, public`);
      if ((await currentSchema(tx)) !== scratch)
        throw new Problem(409, "Another restore was started, and took this one's place.");
      return work(tx);
    }, NO_TIMEOUT).catch((error: unknown) => {
      if (!BAD_ROWS.test(messageOf(error))) throw error;
      const cause = messageOf(error).split("Message: ").at(-1);
      throw new Problem(422, `The backup's rows do not fit its schema: ${cause}. Nothing was changed.`);
    });

  await transaction(async (tx) => {
    await lock(tx, ["restore"]);
    await dropScratchSchemas(tx);
    await tx.$executeRawUnsafe(`CREATE SCHEMA ${scratch}`);
  });
  const { tables, foreignKeys } = await inScratch(async (tx) => {
    await replayMigrations(tx, 0, version);
    const made = { tables: await tablesOf(tx), foreignKeys: await liftForeignKeys(tx) };
    // Rows that a migration seeds are in the backup too.
    for (const { name } of made.tables) await tx.$executeRawUnsafe(`DELETE FROM ${identifier(name)}`);
    return made;
  });

  async function swap(tx: Db): Promise<void> {
    const [incoming, outgoing] = [await tablesOf(tx), liveTables.map(({ name }) => `${live}.${identifier(name)}`)];
    await tx.$executeRawUnsafe(`LOCK ${outgoing.join(", ")} IN ACCESS EXCLUSIVE MODE`);
    await carryOver(tx, live);
    await tx.$executeRawUnsafe("SET LOCAL search_path TO DEFAULT");
    // Again, now that nothing can write: a run may have been posted meanwhile.
    await refuseUnlessEmpty(tx, liveTables);
    await tx.$executeRawUnsafe(`DROP TABLE ${outgoing.join(", ")}`);
    for (const { name } of incoming)
      await tx.$executeRawUnsafe(`ALTER TABLE ${scratch}.${identifier(name)} SET SCHEMA ${live}`);
    // Without CASCADE: if a migration made a type or a function here, the tables may rest on it.
    await tx.$executeRawUnsafe(`DROP SCHEMA ${scratch}`);
  }

  return {
    async load(name, rows) {
      const table = tables.find((each) => each.name === name);
      if (!table) throw new Problem(422, `The backup has a table ${name} that its schema lacks. Nothing was changed.`);
      await inScratch((tx) => tx.$executeRawUnsafe(insertFromJson(table), `[${rows}]`));
    },
    async swapIn(last) {
      for (const statement of foreignKeys) await inScratch((tx) => tx.$executeRawUnsafe(statement));
      await inScratch((tx) => advanceSequences(tx, tables));
      await inScratch((tx) => replayMigrations(tx, version, latest));
      for (const { name } of await inScratch(tablesOf))
        await inScratch((tx) => tx.$executeRawUnsafe(`ANALYZE ${identifier(name)}`));
      await inScratch((tx) => swap(tx).then(() => last(tx)))
        .finally(forgetSettings)
        .finally(forgetEarlierCases);
    },
    async drop() {
      await transaction(async (tx) => {
        await lock(tx, ["restore"]);
        await tx.$executeRawUnsafe(`DROP SCHEMA IF EXISTS ${scratch} CASCADE`);
      }, NO_TIMEOUT);
    },
  };
}
