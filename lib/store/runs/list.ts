/** Pages of runs, in the order of any dimension. */

import { type RawBuilder, type SelectQueryBuilder, sql } from "kysely";
import { z } from "zod";
import { badCursor } from "@/lib/domain/api/paging";
import type { List } from "@/lib/domain/api/queries";
import { type Dimension, dimensionOf } from "@/lib/domain/runs/dimensions";
import type { RunFilter, RunQuery } from "@/lib/domain/runs/filters";
import type { RunSummary } from "@/lib/domain/runs/run";
import { allOf, count, firstOf, query, rowsOf } from "@/lib/store/query";
import type { Tables } from "@/lib/store/tables";
import { storable } from "@/lib/util/text";
import { comparable, sqlTypeOf } from "./dimensions";
import { runsMatching } from "./filter";
import { JSON_COLUMNS, runAsJson } from "./json";
import { SUMMARY_COLUMNS, toSummary } from "./rows";

const text = z.string().transform(storable);
const time = z.iso.datetime().regex(/^(?!0000)/);
const CURSOR_VALUES = {
  text,
  timestamp: time,
  int: z.int32(),
  float8: z.number(),
  boolean: z.boolean(),
  jsonb: z.union([text, z.number()]).transform((value) => JSON.stringify(value)),
};

/** The sorted value, start and id of the last run on the page before. */
function lastSeenIn(cursor: string, sort: Dimension | null) {
  const value = sort ? CURSOR_VALUES[sqlTypeOf(sort)].nullable() : z.null();
  try {
    return z
      .tuple([value, time, z.string().regex(/^\w+$/)])
      .parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw badCursor();
  }
}

/** A model's runs lie together in a metric's index, so a walk through it may pass most of the board. `+ 0` avoids it. */
function sortKey(sort: Dimension, { model, caseId, build, test }: RunFilter): RawBuilder<unknown> {
  const isNarrow = Boolean(model ?? caseId ?? build ?? test);
  return isNarrow && sqlTypeOf(sort) === "float8" ? sql`(${comparable(sort)} + 0)` : comparable(sort);
}

/** Ties go by time. Runs with no value to sort by come last in either order, so they are a second query. */
async function pageOf<Row>(runs: SelectQueryBuilder<Tables, "Run", Row>, asked: RunQuery) {
  const sort = asked.sort === "startedAt" ? null : dimensionOf(asked.sort);
  const key = sort && sortKey(sort, asked);
  const last = asked.cursor ? lastSeenIn(asked.cursor, sort) : null;

  function read(byValue: boolean, after: typeof last, limit: number) {
    const leading = <T>(first: T): T[] => (byValue ? [first] : []);
    const keys = [...leading(sql`${key}`), sql`"startedAt"`, sql`id`];
    const seen = after && [
      ...leading(sql`${String(after[0])}::text::${sql.raw(sort ? sqlTypeOf(sort) : "text")}`),
      sql`${after[1]}::timestamp`,
      sql`${after[2]}`,
    ];
    const beyond = sql.raw(asked.order === "asc" ? ">" : "<");
    const matching = runs
      .select(["id", "startedAt", sql<unknown>`${byValue ? key : sql`NULL::text`}`.as("sorted")])
      .where(
        allOf([
          key && sql<boolean>`${key} ${byValue ? sql`IS NOT NULL` : sql`IS NULL`}`,
          seen && sql<boolean>`(${sql.join(keys)}) ${beyond} (${sql.join(seen)})`,
        ]),
      );
    return rowsOf(keys.reduce((ordered, each) => ordered.orderBy(each, asked.order), matching).limit(limit));
  }

  const pastValues = last?.[0] === null;
  const rows = sort && !pastValues ? await read(true, last, asked.limit + 1) : [];
  if (rows.length <= asked.limit)
    rows.push(...(await read(false, pastValues ? last : null, asked.limit + 1 - rows.length)));
  const end = rows.length > asked.limit ? rows[asked.limit - 1] : undefined;
  return {
    rows: rows.slice(0, asked.limit),
    nextCursor: end ? Buffer.from(JSON.stringify([end.sorted, end.startedAt, end.id])).toString("base64url") : null,
  };
}

export async function listRunsAsJson(asked: RunQuery, urlOf: (id: string) => string): Promise<List<string>> {
  const { rows, nextCursor } = await pageOf(runsMatching(asked).select(JSON_COLUMNS), asked);
  return { items: rows.map((row) => runAsJson(row, urlOf(row.id))), nextCursor };
}

export async function listRunSummaries(asked: RunQuery): Promise<List<RunSummary>> {
  const { rows, nextCursor } = await pageOf(runsMatching(asked).select(SUMMARY_COLUMNS), asked);
  return { items: rows.map(toSummary), nextCursor };
}

export async function listRunIds(asked: RunQuery): Promise<List<string>> {
  const { rows, nextCursor } = await pageOf(runsMatching(asked), asked);
  return { items: rows.map(({ id }) => id), nextCursor };
}

/** It stops one past `most`. */
export async function countRuns(filter: RunFilter, most: number): Promise<number> {
  const some = runsMatching(filter)
    .select(sql`1`.as("one"))
    // From the latest back, a common word's first matches are found without listing all of them.
    .$if(Boolean(filter.q), (all) => all.orderBy("startedAt", "desc"))
    .limit(most + 1);
  return (await firstOf(query.selectFrom(some.as("matching")).select(count().as("runs"))))?.runs ?? 0;
}

/** Latest first. */
export async function idsMatching(filter: RunFilter, limit: number): Promise<string[]> {
  const rows = await rowsOf(
    runsMatching(filter).select("id").orderBy("startedAt", "desc").orderBy("id", "desc").limit(limit),
  );
  return rows.map(({ id }) => id);
}
