import { raw, type Sql, sql } from "./db";
import type { Prisma } from "./generated/client";

/**
 * An INSERT of rows that all have the first one's keys, sent as one JSON parameter. It costs a fraction of Prisma's
 * `createMany`, and can go on with ORDER BY, ON CONFLICT and RETURNING. The rows' text must be storable already.
 */
export function insertRows(model: Prisma.ModelName, rows: object[]): Sql {
  const table = raw(`"${model}"`);
  const columns = raw(
    Object.keys(rows[0] ?? {})
      .map((name) => `"${name}"`)
      .join(", "),
  );
  return sql`INSERT INTO ${table} (${columns}) SELECT ${columns} FROM jsonb_populate_recordset(NULL::${table}, ${JSON.stringify(rows)}::jsonb)`;
}
