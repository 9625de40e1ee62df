/** Queries that Prisma cannot express are built with Kysely, and run on Prisma's connection or transaction. */
import { once } from "es-toolkit";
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
import { type Db, db, PREPARED } from "./db";
import { Prisma } from "./generated/client";
import { type Given, mapGiven, Placeholder, type Placeholders, placeholdersFor } from "./placeholder";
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

export function rowsOf<Row>(built: Query<Row>, tx: Db = db()): Promise<Row[]> {
  const { sql: text, parameters } = built.compile();
  return tx.$queryRawUnsafe(text, ...parameters);
}

/**
 * For a statement that runs very often, and whose best plan does not depend on its values. It is built once, which can
 * take longer than running it, and the embedded database plans it once.
 */
export function prepared<Values extends object, Row>(
  build: (values: Placeholders<Values>) => Query<Row>,
): (values: Values, tx?: Db) => Promise<Row[]> {
  const compiled = once(() => {
    const { sql: text, parameters } = build(placeholdersFor()).compile();
    return { text: PREPARED + text, parameters };
  });
  return (values, tx = db()) => {
    const { text, parameters } = compiled();
    return tx.$queryRawUnsafe(
      text,
      ...parameters.map((each) => (each instanceof Placeholder ? each.valueIn(values) : each)),
    );
  };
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
export function anyOf(values: Given<readonly string[]>): RawBuilder<string> {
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

/** The definition of a record's columns, from the SQL type of each. */
export function columnsOf(types: Record<string, string>): RawBuilder<unknown> {
  return sql.join(Object.entries(types).map(([name, type]) => sql`${sql.id(name)} ${sql.raw(type)}`));
}

/** A table of these rows, sent as one JSON parameter. `types` has the SQL type of each column. */
export function tableOf<Row extends object, Key extends keyof Row & string>(
  rows: Given<readonly Row[]>,
  types: Record<Key, string>,
): RawBuilder<Pick<Row, Key>> {
  const json = mapGiven(rows, (all) => JSON.stringify(storableDeep(all)));
  return sql`(SELECT * FROM jsonb_to_recordset(${json}::jsonb) AS (${columnsOf(types)}))`;
}

/** A table of these texts, in a column named `value`. */
export function listOf(values: readonly string[]): RawBuilder<{ value: string }> {
  return sql`(SELECT unnest(${values}::text[]) AS value)`;
}

export type WholeRow<Table extends keyof Tables> = Record<keyof Tables[Table], unknown>;

/**
 * Inserts rows that are sent as one JSON parameter, at a fraction of the cost of Prisma's `createMany`. They all have
 * the first one's keys, or in a prepared statement every column. They go in the order of the first column, so that two
 * writers of the same rows cannot deadlock. Their text must be storable already.
 */
export function insertRows<Table extends keyof Tables & Prisma.ModelName>(
  table: Table,
  rows: Partial<WholeRow<Table>>[] | Placeholder<WholeRow<Table>[]>,
  into: Pick<typeof query, "insertInto"> = query,
) {
  const shape = rows instanceof Placeholder ? Prisma[`${table}ScalarFieldEnum`] : rows[0];
  const columns = Object.keys(shape ?? {}) as (keyof Tables[Table] & string)[];
  const json = mapGiven<object[], string>(rows, (all) => JSON.stringify(all));
  const given = sql`jsonb_populate_recordset(NULL::${sql.table(table)}, ${json}::jsonb)`;
  return into
    .insertInto(table)
    .columns(columns)
    .expression(sql`SELECT ${sql.join(columns.map((name) => sql.id(name)))} FROM ${given} ORDER BY 1`);
}

/** Sets the columns that these rows have, by `id`. They are given as for `insertRows`. */
export function updateRows<Table extends keyof Tables>(
  table: Table,
  rows: ({ id: string } & Partial<WholeRow<Table>>)[],
): Compilable {
  const columns = Object.keys(rows[0] ?? {}).filter((name) => name !== "id");
  const own = sql.table(table);
  // The planner cannot tell how few rows the JSON has, so it is given their ids as well.
  const statement = sql`UPDATE ${own} SET ${sql.join(columns.map((name) => sql`${sql.id(name)} = new.${sql.id(name)}`))}
    FROM jsonb_populate_recordset(NULL::${own}, ${JSON.stringify(rows)}::jsonb) new
    WHERE ${own}.id = new.id AND ${own}.id = ${anyOf(rows.map(({ id }) => id))}`;
  return { compile: () => statement.compile(query) };
}
