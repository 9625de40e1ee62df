import { chunk } from "es-toolkit";
import type { AuditEvent } from "@/lib/domain/access/tokens";
import { offsetOf } from "@/lib/domain/api/paging";
import type { List, PageQuery } from "@/lib/domain/api/queries";
import { type Db, db, transaction } from "@/lib/store/db";
import { clip, storableDeep } from "@/lib/util/text";

export type AuditEntry = Pick<AuditEvent, "by" | "action" | "subject" | "detail">;

export async function recordAudit(tx: Db, entries: AuditEntry | AuditEntry[]): Promise<void> {
  const rows = [entries]
    .flat()
    .map((entry) => ({ ...entry, subject: clip(entry.subject, 600), detail: clip(entry.detail, 4000) }));
  for (const data of chunk(storableDeep(rows), 1000)) await tx.auditEvent.createMany({ data });
}

/** A change and its entry in the audit trail are stored together or not at all. */
export function audited<T>(
  change: (tx: Db) => Promise<T>,
  entry: AuditEntry | ((result: T) => AuditEntry),
): Promise<T> {
  return transaction(async (tx) => {
    const result = await change(tx);
    await recordAudit(tx, typeof entry === "function" ? entry(result) : entry);
    return result;
  });
}

export async function listAudit({
  limit,
  cursor,
  subject,
}: PageQuery & { subject?: string }): Promise<List<AuditEvent>> {
  const rows = await db().auditEvent.findMany({
    where: { subject, ...(cursor ? { id: { lt: offsetOf(cursor) } } : {}) },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const items = rows.slice(0, limit).map((row) => ({ ...row, at: row.at.toISOString() }));
  return { items, nextCursor: rows.length > limit ? String(items.at(-1)?.id) : null };
}
