import { type Db, db } from "@/lib/store/db";
import type { Prisma, Session as SessionRow } from "@/lib/store/generated/client";
import { type StoredPerson, toPerson } from "./people";
import { type StoredToken, toToken } from "./tokens";

export type SessionHolder = { personId: string } | { tokenId: string } | { configuredToken: string };
export type StoredSession = SessionRow & { person: StoredPerson | null; token: StoredToken | null };

export async function unexpiredSessions(where: { hash?: string; id?: string } = {}): Promise<StoredSession[]> {
  const rows = await db().session.findMany({
    where: { ...where, expiresAt: { gt: new Date() } },
    include: { person: true, token: true },
    orderBy: [{ createdAt: "desc" }, { id: "asc" }],
  });
  return rows.map((row) => ({
    ...row,
    person: row.person && toPerson(row.person),
    token: row.token && toToken(row.token),
  }));
}

export async function insertSession(data: Prisma.SessionCreateManyInput & SessionHolder): Promise<void> {
  await db().session.createMany({ data });
}

export async function deleteSessions(
  which: { id: string } | { hash: string } | { personId: string },
  tx: Db = db(),
): Promise<void> {
  await tx.session.deleteMany({ where: which });
}

export async function deleteExpiredSessions(): Promise<void> {
  await db().session.deleteMany({ where: { expiresAt: { lte: new Date() } } });
}

/** Of requests that arrive together, only the first writes. */
export async function markSessionUsed(id: string, unlessSince: Date): Promise<void> {
  await db().session.updateMany({ where: { id, lastUsedAt: { lt: unlessSince } }, data: { lastUsedAt: new Date() } });
}
