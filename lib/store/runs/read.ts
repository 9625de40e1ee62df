import { chunk, pick, uniq } from "es-toolkit";
import { sql } from "kysely";
import { READ_FROM_FILES } from "@/lib/domain/ingest/draft";
import type { Edit } from "@/lib/domain/runs/edits";
import { MERGED_BY_KEY, SCALAR_FIELDS } from "@/lib/domain/runs/fields";
import type { Timeline } from "@/lib/domain/runs/timeline";
import type { Db } from "@/lib/store/db";
import { anyOf, firstOf, query, rowsOf } from "@/lib/store/query";
import { isPresent } from "@/lib/util/collections";
import { run } from "./counting";
import { FULL_COLUMNS, type FullRow, type RunRecord, type StoredRun, toJudged, toRun } from "./rows";

const runs = query.selectFrom("Run");

/** In the order asked for. */
export async function runsWithIds(ids: string[]): Promise<StoredRun[]> {
  const byId = new Map<string, FullRow>();
  for (const batch of chunk(ids, 500))
    for (const row of await rowsOf(runs.select(FULL_COLUMNS).where("id", "=", anyOf(batch)))) byId.set(row.id, row);
  return ids
    .map((id) => byId.get(id))
    .filter(isPresent)
    .map(toRun);
}

export function timelineOf(id: string): Promise<{ timeline: Timeline | null } | undefined> {
  return firstOf(runs.select("timeline").where("id", "=", id));
}

export type RecordScope =
  | { ids: string[] }
  | { uploadId: string }
  /** A page of a model's runs. */
  | { modelKey: string; namesCase: boolean; afterId: string };

const VERSION =
  sql<string>`md5(concat(detail, basis, mend, excluded, (SELECT count(*) FROM "Upload" WHERE "lateFor" = "Run".id)))`.as(
    "version",
  );

// OFFSET 0 keeps the planner from listing every named case to answer for one run.
const CASE_IS_NAMED = sql<boolean>`CASE WHEN basis -> 'inherited' IS NULL THEN FALSE
  ELSE EXISTS (SELECT FROM "Run" other WHERE other."caseId" = "Run"."caseId" AND other."namesCase" OFFSET 0) END`;

export async function runRecords(scope: RecordScope): Promise<RunRecord[]> {
  const records = runs
    .innerJoin("Upload", "Upload.id", "uploadId")
    .select(["Run.id", "caseId", "uploadId", "family", "slot", "Run.receivedAt", "detail", "basis", "regressed"])
    .select(["mend as edits", "excluded", "limits as rulesInForce", VERSION, CASE_IS_NAMED.as("caseIsNamed")]);
  const rows = await rowsOf(
    "ids" in scope
      ? records.where("Run.id", "=", anyOf(scope.ids))
      : "uploadId" in scope
        ? records.where("uploadId", "=", scope.uploadId)
        : records
            .where(run.and({ modelKey: scope.modelKey, namesCase: scope.namesCase }))
            .where("Run.id", ">", scope.afterId)
            .orderBy("Run.id")
            .limit(200),
  );
  return rows.map(({ detail, basis: { derivedMetrics, ...inputs }, slot, receivedAt, ...columns }) => {
    const measured = Object.fromEntries(
      Object.entries(detail.metrics).filter(([key]) => !derivedMetrics.includes(key)),
    );
    const draft = { slot, inputs, measured, ...pick(detail, READ_FROM_FILES) };
    return { ...columns, receivedAt: receivedAt.toISOString(), judged: toJudged(detail), draft };
  });
}

/** Whether these runs are still as they were read. With their families locked, they then stay so. */
export async function areCurrent(tx: Db, records: RunRecord[]): Promise<boolean> {
  const rows = await rowsOf(runs.select(["id", VERSION]).where("id", "=", anyOf(records.map(({ id }) => id))), tx);
  const versions = new Map(rows.map(({ id, version }) => [id, version]));
  return records.every(({ id, version }) => versions.get(id) === version);
}

/** The runs that joined one of these cases, and are in it with no run that names it. */
export async function runsLeftInUnnamedCases(caseIds: string[]): Promise<string[]> {
  const joined = runs
    .select("id")
    .where("caseId", "=", anyOf(caseIds))
    .where("namesCase", "=", false)
    .where(sql<boolean>`basis -> 'inherited' IS NOT NULL AND NOT ${CASE_IS_NAMED}`);
  return (await rowsOf(joined)).map(({ id }) => id);
}

/** For each upload of these runs that has other runs too, the paths that those list. */
export function filesOfOtherRuns(records: RunRecord[]): Promise<{ uploadId: string; paths: string[] }[]> {
  return rowsOf(
    runs
      .crossJoinLateral(
        sql<{ path: string }>`(SELECT jsonb_array_elements(detail -> 'artifacts') ->> 'name' AS path)`.as("files"),
      )
      .select(["uploadId", sql<string[]>`array_agg(DISTINCT path)`.as("paths")])
      .where("uploadId", "=", anyOf(records.map(({ uploadId }) => uploadId)))
      .where(run.not(run("id", "=", anyOf(records.map(({ id }) => id)))))
      .groupBy("uploadId"),
  );
}

/** Each run's fields, without the rest of its document. */
export async function* fieldsOfRuns(ids: string[]): AsyncGenerator<Edit> {
  const names = [...SCALAR_FIELDS, ...MERGED_BY_KEY];
  const fields = sql<Edit>`(SELECT jsonb_object_agg(key, value) FROM jsonb_each(detail) WHERE key = ${anyOf(names)})`;
  for (const batch of chunk(uniq(ids), 500))
    for (const row of await rowsOf(runs.select(fields.as("fields")).where("id", "=", anyOf(batch)))) yield row.fields;
}
