/** Tables are read from the database's own catalog, so that a new one cannot be left out of a backup. */
import type { Db } from "@/lib/store/db";

export interface Column {
  name: string;
  type: string;
}

export interface Table {
  name: string;
  /** Without generated columns, which cannot be written. */
  columns: Column[];
}

/** Whether a table is worth keeping. The last minute's failed sign-ins are not. */
export const isLasting = ({ name }: Table): boolean => name !== "FailedSignIn";

export const identifier = (name: string): string => `"${name.replaceAll('"', '""')}"`;
export const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** Those of the first schema on the search path, less the migrator's own. */
export async function tablesOf(tx: Db): Promise<Table[]> {
  return tx.$queryRaw<Table[]>`
    SELECT relname::text AS name, json_agg(json_build_object('name', attname, 'type', format_type(atttypid, NULL)) ORDER BY attnum) AS columns
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema()) AND relkind = 'r'
      AND relname <> 'schemaversion' AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    GROUP BY relname ORDER BY relname`;
}

export async function schemaVersion(tx: Db): Promise<number> {
  const [row] = await tx.$queryRaw<{ version: number }[]>`SELECT max(version)::int AS version FROM schemaversion`;
  return row?.version ?? 0;
}

export async function currentSchema(tx: Db): Promise<string> {
  const [row] = await tx.$queryRaw<{ name: string }[]>`SELECT current_schema()::text AS name`;
  return row?.name ?? "";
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
