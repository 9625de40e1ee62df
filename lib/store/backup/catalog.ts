/** Tables are read from the database's own catalog, so that a new one cannot be left out of a backup. */
import { sql } from "kysely";
import type { Db } from "@/lib/store/db";
import { firstOf, rowsOf } from "@/lib/store/query";
import { CURRENT_SCHEMA, ownTables, system } from "@/lib/store/system-tables";
import { groupBy } from "@/lib/util/collections";

export interface Column {
  name: string;
  type: string;
}

export interface Table {
  name: string;
  /** Without generated columns, which cannot be written. */
  columns: Column[];
}

/** An ended session must not come back, and a live run's follower sends its pieces again to a board that lacks them. */
const PASSING = ["FailedSignIn", "Session", "LivePiece"];

/** Whether a table is worth keeping. */
export const isLasting = ({ name }: Table): boolean => !PASSING.includes(name);

export const identifier = (name: string): string => `"${name.replaceAll('"', '""')}"`;
export const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** Those of the first schema on the search path, less the migrator's own. */
export async function tablesOf(tx: Db): Promise<Table[]> {
  const columns = await rowsOf(
    ownTables
      .innerJoin("pg_attribute", "attrelid", "pg_class.oid")
      .select(({ cast }) => [
        cast<string>("attname", "text").as("column"),
        sql<string>`format_type(atttypid, NULL)`.as("type"),
      ])
      .where("relname", "!=", "schemaversion")
      .where("attnum", ">", 0)
      .where("attisdropped", "=", false)
      .where("attgenerated", "=", sql.lit(""))
      .orderBy("relname")
      .orderBy("attnum"),
    tx,
  );
  return [...groupBy(columns, ({ name }) => name)].map(([name, own]) => ({
    name,
    columns: own.map(({ column, type }) => ({ name: column, type })),
  }));
}

export async function schemaVersion(tx: Db): Promise<number> {
  const latest = system
    .selectFrom("schemaversion")
    .select(({ cast, fn }) => cast<number | null>(fn.max("version"), "integer").as("version"));
  return (await firstOf(latest, tx))?.version ?? 0;
}

export async function currentSchema(tx: Db): Promise<string> {
  return (await firstOf(system.selectNoFrom(CURRENT_SCHEMA.as("name")), tx))?.name ?? "";
}

/** SQL for a row as JSON text. A NULL column is left out, which keeps it apart from one that holds JSON's null. */
export function rowAsJson({ columns }: Table): string {
  const members = columns.map(({ name }) => `${literal(`${JSON.stringify(name)}:`)} || to_json(${identifier(name)})`);
  return `'{' || concat_ws(',', ${members.join(", ")}) || '}'`;
}

/** SQL that stores $1, a JSON array of such rows. */
export function insertFromJson({ name, columns }: Table): string {
  const values = columns.map((column) => {
    const value = `typed.${identifier(column.name)}`;
    return /^jsonb?$/.test(column.type)
      ? `coalesce(${value}, (line -> ${literal(column.name)})::${column.type})`
      : value;
  });
  return `
    INSERT INTO ${identifier(name)} (${columns.map((column) => identifier(column.name)).join(", ")}) OVERRIDING SYSTEM VALUE
    SELECT ${values.join(", ")} FROM json_array_elements($1::text::json) line, json_populate_record(NULL::${identifier(name)}, line) typed`;
}

/** Runs several statements, which a prepared statement cannot hold. */
export async function runScript(tx: Db, script: string): Promise<void> {
  await tx.$executeRawUnsafe(`DO $block$ BEGIN EXECUTE $script$${script}$script$; END $block$`);
}
