/** Pages of runs, in any of the orders that lists offer. */

import { z } from "zod";
import { badCursor } from "@/lib/domain/api/paging";
import type { List } from "@/lib/domain/api/queries";
import type { RunFilter, RunQuery } from "@/lib/domain/runs/filters";
import type { RunSummary } from "@/lib/domain/runs/run";
import { db, join, raw, type Sql, sql } from "@/lib/store/db";
import { storable } from "@/lib/util/text";
import { allOf, LEGACY_COLUMNS, runConditions } from "./legacy";
import { FULL_COLUMNS, type FullRow, type StoredRun, type SummaryRow, toRun, toSummary } from "./rows";

interface Sort {
  value: Sql;
  type: keyof typeof CURSOR_VALUES;
}

const CURSOR_VALUES = { text: z.string().transform(storable), int: z.int32(), float8: z.number() };

/** Each expression is spelled as its index is, in migration 002. */
const metricSort = (key: string): Sort => ({
  value: sql`(brief -> 'metrics' ->> ${raw(`'${key}'`)})::float8`,
  type: "float8",
});
const SORTS: Record<RunQuery["sort"], Sort | null> = {
  startedAt: null,
  model: { value: sql`"modelKey"`, type: "text" },
  hardware: { value: sql`hardware`, type: "text" },
  verdict: { value: sql`verdict`, type: "text" },
  concurrency: { value: sql`concurrency`, type: "int" },
  output_throughput: metricSort("output_throughput"),
  "ttft.p50": metricSort("ttft.p50"),
  "tpot.p50": metricSort("tpot.p50"),
  "e2e.p50": metricSort("e2e.p50"),
  score: { value: sql`(brief -> 'gatedScore' ->> 'value')::float8`, type: "float8" },
};

/** A model's runs lie together in a metric's index, so a walk through it may pass most of the board to reach them. */
function sortOf({ sort, model, caseId, build, test }: RunQuery): Sort | null {
  const found = SORTS[sort];
  const isNarrow = Boolean(model ?? caseId ?? build ?? test);
  return found?.type === "float8" && isNarrow ? { ...found, value: sql`(${found.value} + 0)` } : found;
}

type Position = [value: string | number | null, startedAt: string, id: string];

function positionIn(cursor: string, sort: Sort | null): Position {
  const value = sort ? CURSOR_VALUES[sort.type].nullable() : z.null();
  try {
    return z
      .tuple([value, z.iso.datetime().regex(/^(?!0000)/), z.string().regex(/^\w+$/)])
      .parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw badCursor();
  }
}

/** Ties go by time. Runs with no value to sort by come last in either order, so they are a second query. */
async function pageOfRuns<Row extends { id: string }>(columns: Sql, query: RunQuery): Promise<List<Row>> {
  type Placed = Row & { sorted: Position[0]; at: Date };
  const sort = sortOf(query);
  const after = query.cursor ? positionIn(query.cursor, sort) : null;
  const [direction, beyond] = query.order === "asc" ? [raw("ASC"), raw(">")] : [raw("DESC"), raw("<")];

  function read(by: Sort | null, condition: Sql | null, from: Position | null, limit: number): Promise<Placed[]> {
    const keys = [...(by ? [by.value] : []), sql`"startedAt"`, sql`id`];
    const values = from && [
      ...(by ? [sql`${String(from[0])}::${raw(by.type)}`] : []),
      sql`${from[1]}::timestamp`,
      sql`${from[2]}`,
    ];
    return db().$queryRaw<Placed[]>`
      SELECT ${columns}, ${by?.value ?? sql`NULL::text`} AS sorted, "startedAt" AS at FROM "Run"
      WHERE ${allOf([runConditions(query), condition, values && sql`(${join(keys)}) ${beyond} (${join(values)})`])}
      ORDER BY ${join(keys.map((key) => sql`${key} ${direction}`))} LIMIT ${limit}`;
  }

  const pastValues = after?.[0] === null;
  const rows = sort && !pastValues ? await read(sort, sql`${sort.value} IS NOT NULL`, after, query.limit + 1) : [];
  const room = query.limit + 1 - rows.length;
  if (room > 0) rows.push(...(await read(null, sort && sql`${sort.value} IS NULL`, pastValues ? after : null, room)));
  const last = rows.length > query.limit ? rows[query.limit - 1] : undefined;
  return {
    items: rows.slice(0, query.limit),
    nextCursor: last ? Buffer.from(JSON.stringify([last.sorted, last.at, last.id])).toString("base64url") : null,
  };
}

export async function listFullRuns(query: RunQuery): Promise<List<StoredRun>> {
  const { items, nextCursor } = await pageOfRuns<FullRow>(raw(FULL_COLUMNS.map((n) => `"${n}"`).join()), query);
  return { items: items.map(toRun), nextCursor };
}

export async function listRunSummaries(query: RunQuery): Promise<List<RunSummary>> {
  const { items, nextCursor } = await pageOfRuns<SummaryRow>(LEGACY_COLUMNS, query);
  return { items: items.map(toSummary), nextCursor };
}

/** Counting stops here, since past it the exact number tells a reader nothing. */
export const MOST_COUNTED = 10_000;

export async function countRuns(filter: RunFilter): Promise<number> {
  const [row] = await db().$queryRaw<
    { count: number }[]
  >`SELECT count(*)::int AS count FROM (SELECT 1 FROM "Run" WHERE ${runConditions(filter)} LIMIT ${MOST_COUNTED + 1}) matching`;
  return row?.count ?? 0;
}
