import { chunk } from "es-toolkit";
import { type Exemption, exemptionSchema, type Waiver } from "@/lib/domain/release/waivers";
import { type Db, db, fromJson } from "@/lib/store/db";

const STANDING = { where: { revokedAt: null }, omit: { revokedAt: true } } as const;

/** One from before schema 006 does not say what it covers. */
export type StoredWaiver = Omit<Waiver, "covers"> & { covers: Waiver["covers"] | null };

/** Those not withdrawn, expired or not, the longest-lasting first. */
export async function storedWaivers(tx: Db = db()): Promise<StoredWaiver[]> {
  const rows = await tx.waiver.findMany({ ...STANDING, orderBy: [{ expiresAt: "desc" }, { id: "asc" }] });
  return rows.map((row) => ({
    ...row,
    covers: fromJson<StoredWaiver["covers"]>(row.covers),
    expiresAt: row.expiresAt.toISOString(),
    createdAt: row.createdAt.toISOString(),
  }));
}

export async function insertWaivers(tx: Db, waivers: Waiver[]): Promise<void> {
  for (const data of chunk(waivers, 1000)) await tx.waiver.createMany({ data });
}

export async function setCovers(ids: string[], covers: Waiver["covers"]): Promise<void> {
  for (const batch of chunk(ids, 1000))
    await db().waiver.updateMany({ where: { id: { in: batch } }, data: { covers } });
}

export async function revokeWaivers(tx: Db, ids: string[]): Promise<void> {
  for (const batch of chunk(ids, 1000))
    await tx.waiver.updateMany({ where: { id: { in: batch }, revokedAt: null }, data: { revokedAt: new Date() } });
}

/** A waiver made by hand has an audit event of its own, and one from a list does not. */
export async function importedAmong(waivers: StoredWaiver[], tx: Db = db()): Promise<StoredWaiver[]> {
  const events = await tx.auditEvent.findMany({ where: { action: "waiver.created" }, select: { subject: true } });
  const byHand = new Set(events.map(({ subject }) => subject));
  return waivers.filter(({ id }) => !byHand.has(id));
}

export async function standingExemptions(): Promise<Exemption[]> {
  const rows = await db().exemption.findMany({ ...STANDING, orderBy: { createdAt: "desc" } });
  return rows.map((row) => exemptionSchema.parse({ ...row, createdAt: row.createdAt.toISOString() }));
}

export async function insertExemption(tx: Db, data: Exemption): Promise<void> {
  await tx.exemption.createMany({ data });
}

export async function revokeExemption(tx: Db, id: string): Promise<void> {
  await tx.exemption.updateMany({ where: { id, revokedAt: null }, data: { revokedAt: new Date() } });
}
