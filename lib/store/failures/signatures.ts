/** What is stored when findings get other signatures: the runs' own, their bugs, and where old signatures went. */
import { uniq } from "es-toolkit";
import { sql } from "kysely";
import type { Finding, JudgedRun } from "@/lib/domain/runs/run";
import { recordAudit } from "@/lib/store/access/audit";
import { type Db, db, fromJson, lock, toJson } from "@/lib/store/db";
import { Prisma } from "@/lib/store/generated/client";
import { allOf, execute, firstOf, query } from "@/lib/store/query";
import { IS_FAILURE, SUCCESSORS } from "./findings";

/** A row of "Setting" that the board keeps for itself. */
const PROGRESS = "signatureProgress";

/** How far the failed runs that were stored `until` then have been given today's signatures. */
export interface Progress {
  version: number;
  until: string;
  /** Those with a bug go first. */
  pass: "linked" | "all" | "done";
  afterUploadId: string;
}

async function readRow<T>(tx: Db, key: string): Promise<T | null> {
  return fromJson<T | null>((await tx.setting.findUnique({ where: { key } }))?.value ?? null);
}

async function writeRow(tx: Db, key: string, value: unknown): Promise<void> {
  await tx.setting.upsert({ where: { key }, create: { key, value: toJson(value) }, update: { value: toJson(value) } });
}

export const readProgress = (tx: Db = db()): Promise<Progress | null> => readRow(tx, PROGRESS);
export const writeProgress = (tx: Db, progress: Progress): Promise<void> => writeRow(tx, PROGRESS, progress);
export const lockProgress = (tx: Db): Promise<void> => lock(tx, [PROGRESS]);

const failedRuns = query.selectFrom("Finding").innerJoin("Run", "id", "runId").where(IS_FAILURE);

export async function lastFailureReceivedAt(): Promise<string | null> {
  const last = await firstOf(failedRuns.select(({ fn }) => fn.max<Date | null>("receivedAt").as("at")));
  return last?.at?.toISOString() ?? null;
}

export async function nextFailedUploadId({ until, pass, afterUploadId }: Progress): Promise<string | null> {
  const linked = query.selectFrom("FailureNote").select("signature");
  const next = await firstOf(
    failedRuns
      .select(({ fn }) => fn.min<string | null>("uploadId").as("id"))
      .where("uploadId", ">", afterUploadId)
      .where("receivedAt", "<=", new Date(until))
      .where((finding) => allOf([pass !== "all" && finding("signature", "in", linked)])),
  );
  return next?.id ?? null;
}

/** Changes nothing of a run but its findings' signatures, one for each of `before`. */
export async function replaceSignatures(tx: Db, runId: string, before: Finding[], signatures: string[]): Promise<void> {
  const after = before.map((finding, index) => ({ ...finding, signature: signatures[index] ?? finding.signature }));
  const detail = sql<JudgedRun>`jsonb_set(detail, '{findings}', ${JSON.stringify(after)}::jsonb)`;
  await execute(query.updateTable("Run").set({ detail }).where("id", "=", runId), tx);
  const now = new Map(before.map(({ signature }, index) => [signature, signatures[index]]));
  // Of two findings that are now one, the leading one stays.
  const rows = await tx.finding.findMany({ where: { runId }, orderBy: { leads: "desc" } });
  await tx.finding.deleteMany({ where: { runId } });
  const data = rows.map((row) => ({ ...row, signature: now.get(row.signature) ?? row.signature }));
  await tx.finding.createMany({ data, skipDuplicates: true });
}

export async function haveDifferentBugs(tx: Db, signatures: string[]): Promise<boolean> {
  const notes = await tx.failureNote.findMany({ where: { signature: { in: signatures } } });
  return uniq(notes.map(({ bug }) => bug)).length > 1;
}

async function noteSuccessor(tx: Db, from: string, to: string): Promise<void> {
  const known = { [from]: [], ...(await readRow<Record<string, string[]>>(tx, SUCCESSORS)) };
  const updated = Object.entries(known).map(([former, successors]: [string, string[]]) => [
    former,
    former === from || successors.includes(from) ? uniq([...successors, to]) : successors,
  ]);
  await writeRow(tx, SUCCESSORS, Object.fromEntries(updated));
}

/**
 * Call it once a run that had the failure `from` is stored with `to`. The bug leaves `from` with its last run, or an
 * unlike failure that gets that signature later would show it.
 */
export async function moveFailure(tx: Db, from: string, to: string): Promise<void> {
  await lock(tx, [SUCCESSORS]);
  await noteSuccessor(tx, from, to);
  const note = await tx.failureNote.findUnique({ where: { signature: from } });
  if (!note) return;
  await tx.failureNote.createMany({ data: { ...note, signature: to }, skipDuplicates: true });
  const inUse = query.selectFrom("Finding").select("runId").where("signature", "=", from).where(IS_FAILURE);
  const left = await execute(
    query
      .deleteFrom("FailureNote")
      .where("signature", "=", from)
      .where(({ not, exists }) => not(exists(inUse))),
    tx,
  );
  const kept = await tx.failureNote.findUnique({ where: { signature: to } });
  if (left > 0 && kept?.bug !== note.bug) {
    const detail = `It now takes in failure ${from}, whose bug was ${note.bug}. It keeps ${kept?.bug}.`;
    await recordAudit(tx, { by: note.by, action: "failure.merged", subject: to, detail });
  }
}

/** A run's first finding, unless it is only noise after a shutdown. `failureOf` says the same. */
export const TELLING = Prisma.sql`leads AND (severity = 'fatal' OR role = 'cause')`;

/** A condition on "Finding". A signature that no failure has any longer stands for those that its runs have now. */
export function hasSignature(signature: string): Prisma.Sql {
  return Prisma.sql`signature = ANY(ARRAY(
    SELECT ${signature}::text
    UNION ALL
    SELECT jsonb_array_elements_text(value -> ${signature}::text) FROM "Setting"
    WHERE key = ${SUCCESSORS} AND NOT EXISTS (SELECT FROM "Finding" WHERE signature = ${signature} AND ${TELLING})))`;
}
