/** Queries that Prisma cannot express are built with Kysely, and run on Prisma's connection or transaction. */
import {
  type Compilable,
  DummyDriver,
  type Expression,
  expressionBuilder,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type RawBuilder,
  type SqlBool,
  sql,
} from "kysely";
import { storableDeep } from "@/lib/util/text";
import { type Db, db, PLANNED_ONCE } from "./db";
import type { Tables } from "./tables";

export const query = new Kysely<Tables>({
  dialect: {
    createAdapter: () => new PostgresAdapter(),
    createDriver: () => new DummyDriver(),
    createIntrospector: (kysely) => new PostgresIntrospector(kysely),
    createQueryCompiler: () => new PostgresQueryCompiler(),
  },
});

export type Query<Row> = Compilable & { execute(): Promise<Row[]> };

/** `plannedOnce` is for a statement that runs very often, and whose best plan does not depend on its parameters. */
export function rowsOf<Row>(built: Query<Row>, tx: Db = db(), { plannedOnce = false } = {}): Promise<Row[]> {
  const { sql: text, parameters } = built.compile();
  return tx.$queryRawUnsafe(plannedOnce ? PLANNED_ONCE + text : text, ...parameters);
}

export async function firstOf<Row>(...asked: Parameters<typeof rowsOf<Row>>): Promise<Row | undefined> {
  return (await rowsOf(...asked))[0];
}

/** Resolves to how many rows it changed. */
export function execute(built: Compilable, tx: Db = db()): Promise<number> {
  const { sql: text, parameters } = built.compile();
  return tx.$executeRawUnsafe(text, ...parameters);
}

export type Condition = Expression<SqlBool>;

/** A condition that is falsy was not asked for. */
export function allOf(conditions: (Condition | false | null | undefined | "")[]): Condition {
  return expressionBuilder().and(conditions.filter((each) => typeof each === "object" && each !== null));
}

/** For `.where("id", "=", anyOf(ids))`. Unlike IN, it is one parameter, and may be empty. */
export function anyOf(values: readonly string[]): RawBuilder<string> {
  return sql`ANY(${values}::text[])`;
}

/** For `.where("id", "=", anyIn(subquery))`. The subquery runs first, so the planner can only look its values up. */
export function anyIn<Value>(subquery: Expression<Record<string, Value>>): RawBuilder<NonNullable<Value>> {
  return sql`ANY(ARRAY${subquery})`;
}

/** For a side of a union that has an order, a limit or a WITH of its own. */
export function bracketed<Row>(subquery: Expression<Row>): RawBuilder<Row> {
  return sql`${subquery}`;
}

/** A bare `count` would come back as a BigInt. */
export function count(where?: Condition): RawBuilder<number> {
  return where ? sql`(count(*) FILTER (WHERE ${where}))::int` : sql`count(*)::int`;
}

/** A table of these rows, sent as one JSON parameter. `types` has the SQL type of each column. */
export function tableOf<Row extends object, Key extends keyof Row & string>(
  rows: readonly Row[],
  types: Record<Key, string>,
): RawBuilder<Pick<Row, Key>> {
  const columns = Object.entries<string>(types).map(([name, type]) => sql`${sql.id(name)} ${sql.raw(type)}`);
  return sql`(SELECT * FROM jsonb_to_recordset(${JSON.stringify(storableDeep(rows))}::jsonb) AS (${sql.join(columns)}))`;
}

/** A table of these texts, in a column named `value`. */
export function listOf(values: readonly string[]): RawBuilder<{ value: string }> {
  return sql`(SELECT unnest(${values}::text[]) AS value)`;
}

/**
 * Inserts rows that all have the first one's keys, sent as one JSON parameter. It costs a fraction of Prisma's
 * `createMany`. They go in the order of that first key, so that two writers of the same rows cannot deadlock. Their
 * text must be storable already.
 */
export function insertRows<Table extends keyof Tables>(
  table: Table,
  rows: { [Column in keyof Tables[Table]]?: unknown }[],
  into: Pick<typeof query, "insertInto"> = query,
) {
  const columns = Object.keys(rows[0] ?? {}) as (keyof Tables[Table] & string)[];
  const given = sql`jsonb_populate_recordset(NULL::${sql.table(table)}, ${JSON.stringify(rows)}::jsonb)`;
  return into
    .insertInto(table)
    .columns(columns)
    .expression(sql`SELECT ${sql.join(columns.map((name) => sql.id(name)))} FROM ${given} ORDER BY 1`);
}

/** Sets the columns that these rows have, by `id`. They are given as for `insertRows`. */
export function updateRows<Table extends keyof Tables>(
  table: Table,
  rows: ({ id: string } & { [Column in keyof Tables[Table]]?: unknown })[],
): Compilable {
  const columns = Object.keys(rows[0] ?? {}).filter((name) => name !== "id");
  const own = sql.table(table);
  // The planner cannot tell how few rows the JSON has, so it is given their ids as well.
  const statement = sql`UPDATE ${own} SET ${sql.join(columns.map((name) => sql`${sql.id(name)} = new.${sql.id(name)}`))}
    FROM jsonb_populate_recordset(NULL::${own}, ${JSON.stringify(rows)}::jsonb) new
    WHERE ${own}.id = new.id AND ${own}.id = ${anyOf(rows.map(({ id }) => id))}`;
  return { compile: () => statement.compile(query) };
}
