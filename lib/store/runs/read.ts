import { z } from "zod";
import { inBatches, isPresent, pick } from "@/lib/domain/collections";
import { CASE_FIELDS } from "@/lib/domain/fields";
import { badCursor } from "@/lib/domain/paging";
import type { List, RunFilter, RunQuery } from "@/lib/domain/queries";
import type { BriefRun, CaseFields } from "@/lib/domain/run";
import { storable } from "@/lib/domain/text";
import type { Timeline } from "@/lib/domain/timeline";
import { type Db, db, empty, raw, type Sql, sql } from "@/lib/store/db";
import { allOf, runConditions } from "./filter";
import {
  BRIEF_COLUMNS,
  type BriefRow,
  FULL_COLUMNS,
  type FullRow,
  RECORD_COLUMNS,
  type RecordRow,
  type RunRecord,
  type StoredRun,
  toBrief,
  toRecord,
  toRun,
} from "./rows";

/** In the order asked for. */
export async function runsWithIds(ids: string[]): Promise<StoredRun[]> {
  const byId = new Map<string, FullRow>();
  for (const batch of inBatches(ids, 500)) {
    for (const row of await db().$queryRaw<
      FullRow[]
    >`SELECT ${FULL_COLUMNS} FROM "Run" WHERE id = ANY(${batch}::text[])`)
      byId.set(row.id, row);
  }
  return ids
    .map((id) => byId.get(id))
    .filter(isPresent)
    .map(toRun);
}

export async function timelineOf(id: string): Promise<{ timeline: Timeline | null } | undefined> {
  return (await db().$queryRaw<{ timeline: Timeline | null }[]>`SELECT timeline FROM "Run" WHERE id = ${id}`)[0];
}

export type RecordScope = { id: string } | { uploadId: string } | { modelKey: string; afterId: string };

/** Inside a transaction the rows are locked until it ends. */
export async function runRecords(scope: RecordScope, tx?: Db): Promise<RunRecord[]> {
  const where =
    "id" in scope
      ? sql`id = ${scope.id}`
      : "uploadId" in scope
        ? sql`"uploadId" = ${scope.uploadId}`
        : sql`"modelKey" = ${scope.modelKey} AND id > ${scope.afterId} ORDER BY id LIMIT 200`;
  return (
    await (tx ?? db()).$queryRaw<
      RecordRow[]
    >`SELECT ${RECORD_COLUMNS} FROM "Run" WHERE ${where}${tx ? sql` FOR UPDATE` : empty}`
  ).map(toRecord);
}

/** The cases that a test has lately had on this hardware, latest first. */
export async function casesSeenFor(test: string, hardware: string | null): Promise<CaseFields[]> {
  const rows = await db().$queryRaw<{ brief: CaseFields }[]>`
    SELECT brief FROM "Run" WHERE "testKey" = ${storable(test)} AND ${hardware === null ? sql`hardware IS NULL` : sql`hardware = ${hardware}`} AND "namesCase"
    ORDER BY "startedAt" DESC LIMIT 40`;
  return rows.map(({ brief }) => pick(brief, CASE_FIELDS));
}

const metricSort = (key: string): Sql => sql`(brief -> 'metrics' ->> ${raw(`'${key}'`)})::float8`;
const SORTS: Record<RunQuery["sort"], { value: Sql; type: "timestamp" | "text" | "float8" }> = {
  startedAt: { value: sql`"startedAt"`, type: "timestamp" },
  model: { value: sql`"modelKey"`, type: "text" },
  hardware: { value: sql`hardware`, type: "text" },
  verdict: { value: sql`verdict`, type: "text" },
  concurrency: { value: sql`concurrency::float8`, type: "float8" },
  output_throughput: { value: metricSort("output_throughput"), type: "float8" },
  "ttft.p50": { value: metricSort("ttft.p50"), type: "float8" },
  "tpot.p50": { value: metricSort("tpot.p50"), type: "float8" },
  "e2e.p50": { value: metricSort("e2e.p50"), type: "float8" },
  score: { value: sql`(brief -> 'gatedScore' ->> 'value')::float8`, type: "float8" },
};
const CURSOR_VALUES = {
  timestamp: z.iso.datetime().regex(/^(?!0000)/),
  text: z.string().transform(storable).nullable(),
  float8: z.number().nullable(),
};

/** Runs after the cursor's. Those with no value to sort by come last in either order. */
function afterCursor({ sort, order, cursor }: RunQuery): Sql | undefined {
  if (!cursor) return undefined;
  const { value, type } = SORTS[sort];
  let position: [string | number | null, string];
  try {
    position = z
      .tuple([CURSOR_VALUES[type], z.string().regex(/^\w+$/)])
      .parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw badCursor();
  }
  const [last, id] = position;
  const beyond = raw(order === "asc" ? ">" : "<");
  if (last === null) return sql`${value} IS NULL AND id ${beyond} ${id}`;
  const further = sql`(${value}, id) ${beyond} (${String(last)}::${raw(type)}, ${id})`;
  return sort === "startedAt" ? further : sql`(${further} OR ${value} IS NULL)`;
}

async function pageOfRuns<Row extends { id: string }>(columns: Sql, query: RunQuery): Promise<List<Row>> {
  const direction = raw(query.order === "asc" ? "ASC" : "DESC");
  const rows = await db().$queryRaw<(Row & { position: unknown })[]>`
    SELECT ${columns}, ${SORTS[query.sort].value} AS position FROM "Run" WHERE ${allOf([runConditions(query), afterCursor(query)])}
    ORDER BY position ${direction} ${query.sort === "startedAt" ? empty : sql`NULLS LAST`}, id ${direction} LIMIT ${query.limit + 1}`;
  const last = rows.length > query.limit ? rows[query.limit - 1] : undefined;
  return {
    items: rows.slice(0, query.limit),
    nextCursor: last ? Buffer.from(JSON.stringify([last.position, last.id])).toString("base64url") : null,
  };
}

export async function listFullRuns(query: RunQuery): Promise<List<StoredRun>> {
  const { items, nextCursor } = await pageOfRuns<FullRow>(FULL_COLUMNS, query);
  return { items: items.map(toRun), nextCursor };
}

export async function listBriefRuns(query: RunQuery): Promise<List<BriefRun>> {
  const { items, nextCursor } = await pageOfRuns<BriefRow>(BRIEF_COLUMNS, query);
  return { items: items.map(toBrief), nextCursor };
}

/** Counting stops here, since past it the exact number tells a reader nothing. */
export const MOST_COUNTED = 10_000;

export async function countRuns(filter: RunFilter): Promise<number> {
  const [row] = await db().$queryRaw<
    { count: number }[]
  >`SELECT count(*)::int AS count FROM (SELECT 1 FROM "Run" WHERE ${runConditions(filter)} LIMIT ${MOST_COUNTED + 1}) matching`;
  return row?.count ?? 0;
}
