import { chunk } from "es-toolkit";
import type { Exemption, Waiver } from "@/lib/domain/release/waivers";
import { type Db, db } from "@/lib/store/db";

const STANDING = { where: { revokedAt: null }, omit: { revokedAt: true } } as const;

/** Those not withdrawn, expired or not, the longest-lasting first. */
export async function standingWaivers(tx: Db = db()): Promise<Waiver[]> {
  const rows = await tx.waiver.findMany({ ...STANDING, orderBy: [{ expiresAt: "desc" }, { id: "asc" }] });
  return rows.map((row) => ({
    ...row,
    expiresAt: row.expiresAt.toISOString(),
    createdAt: row.createdAt.toISOString(),
  }));
}

export async function insertWaivers(tx: Db, waivers: Waiver[]): Promise<void> {
  for (const data of chunk(waivers, 1000)) await tx.waiver.createMany({ data });
}

export async function revokeWaivers(tx: Db, ids: string[]): Promise<void> {
  for (const batch of chunk(ids, 1000))
    await tx.waiver.updateMany({ where: { id: { in: batch }, revokedAt: null }, data: { revokedAt: new Date() } });
}

/** A waiver made by hand has an audit event of its own, and one from a list does not. */
export async function importedAmong(tx: Db, waivers: Waiver[]): Promise<Waiver[]> {
  const events = await tx.auditEvent.findMany({ where: { action: "waiver.created" }, select: { subject: true } });
  const byHand = new Set(events.map(({ subject }) => subject));
  return waivers.filter(({ id }) => !byHand.has(id));
}

export async function standingExemptions(): Promise<Exemption[]> {
  const rows = await db().exemption.findMany({ ...STANDING, orderBy: { createdAt: "desc" } });
  return rows.map((row) => ({ ...row, kind: row.kind as Exemption["kind"], createdAt: row.createdAt.toISOString() }));
}

export async function insertExemption(tx: Db, data: Exemption): Promise<void> {
  await tx.exemption.createMany({ data });
}

export async function revokeExemption(tx: Db, id: string): Promise<void> {
  await tx.exemption.updateMany({ where: { id, revokedAt: null }, data: { revokedAt: new Date() } });
}
