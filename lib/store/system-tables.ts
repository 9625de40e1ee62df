/** The little that is read of PostgreSQL's own catalog, and of the migrator's table. */
import { sql } from "kysely";
import { query } from "./query";

type Oid = number;

export const system = query.withTables<{
  pg_attribute: {
    attrelid: Oid;
    attname: string;
    attnum: number;
    atttypid: Oid;
    attisdropped: boolean;
    attgenerated: string;
  };
  pg_class: { oid: Oid; relname: string; relnamespace: Oid; relkind: string; relpages: number };
  pg_constraint: { oid: Oid; conname: string; conrelid: Oid; connamespace: Oid; contype: string };
  pg_namespace: { oid: Oid; nspname: string };
  schemaversion: { version: number };
}>();

export const CURRENT_SCHEMA = sql<string>`current_schema()::text`;
export const CURRENT_NAMESPACE = system.selectFrom("pg_namespace").select("oid").where("nspname", "=", CURRENT_SCHEMA);

/** The tables of the first schema on the search path. */
export const ownTables = system
  .selectFrom("pg_class")
  .where("relnamespace", "=", CURRENT_NAMESPACE)
  .where("relkind", "=", sql.lit("r"))
  .select((table) => table.cast<string>("relname", "text").as("name"));

/** Of a row of `ownTables`. */
export const BLOCKS = sql<number>`(pg_relation_size(pg_class.oid) / 8192)::int`;
