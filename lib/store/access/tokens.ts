import type { Role } from "@/lib/domain/access/roles";
import type { Token } from "@/lib/domain/access/tokens";
import { type Db, db, fromJson } from "@/lib/store/db";
import type { Token as TokenRow } from "@/lib/store/generated/client";
import type { Placeholders } from "@/lib/store/placeholder";
import { prepared, query } from "@/lib/store/query";
import type { Tables } from "@/lib/store/tables";
import { newId } from "@/lib/util/ids";

export type StoredToken = Omit<Token, "lastAdminWarning">;
export type PresentedToken = Omit<Tables["Token"], "hash" | "createdAt">;

export function toToken({ id, name, role, createdAt, revokedAt, expiresAt, lastUsedAt }: TokenRow): StoredToken {
  return {
    id,
    name,
    role: fromJson(role),
    createdAt: createdAt.toISOString(),
    revokedAt: revokedAt?.toISOString() ?? null,
    expiresAt: expiresAt?.toISOString() ?? null,
    lastUsedAt: lastUsedAt?.toISOString() ?? null,
  };
}

const tokensWithHash = prepared(({ hash }: Placeholders<{ hash: string }>) =>
  query
    .selectFrom("Token")
    .select(["id", "name", "role", "revokedAt", "expiresAt", "lastUsedAt"])
    .where("hash", "=", hash),
);

/** Every post asks this, and Prisma's `findFirst` costs several times as much. */
export async function tokenWithHash(hash: string): Promise<PresentedToken | null> {
  return (await tokensWithHash({ hash }))[0] ?? null;
}

export async function allTokens(tx: Db = db()): Promise<StoredToken[]> {
  return (await tx.token.findMany({ orderBy: { createdAt: "desc" } })).map(toToken);
}

export async function insertToken(
  tx: Db,
  token: { name: string; role: Role; expiresAt: Date | null; hash: string },
): Promise<StoredToken> {
  return toToken(await tx.token.create({ data: { id: newId(), ...token } }));
}

/** Changes only a token that has not been revoked, and resolves to it either way. */
export async function updateToken(
  tx: Db,
  id: string,
  data: { revokedAt: Date } | { expiresAt: Date | null },
): Promise<StoredToken | null> {
  await tx.token.updateMany({ where: { id, revokedAt: null }, data });
  const row = await tx.token.findUnique({ where: { id } });
  return row && toToken(row);
}

/** Of requests that arrive together, only the first writes. */
export async function markTokenUsed(id: string, unlessSince: Date): Promise<void> {
  const where = { id, OR: [{ lastUsedAt: null }, { lastUsedAt: { lt: unlessSince } }] };
  await db().token.updateMany({ where, data: { lastUsedAt: new Date() } });
}
