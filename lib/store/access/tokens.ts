import type { Token, User } from "@/lib/domain/access/tokens";
import { type Db, db, fromJson } from "@/lib/store/db";
import type { Token as TokenRow } from "@/lib/store/generated/client";
import { query, rowsOf } from "@/lib/store/query";
import { newId } from "@/lib/util/ids";

function toToken({ id, name, role, createdAt, revokedAt }: TokenRow): Token {
  return {
    id,
    name,
    role: fromJson(role),
    createdAt: createdAt.toISOString(),
    revokedAt: revokedAt?.toISOString() ?? null,
  };
}

/** Every post asks this, and Prisma's `findFirst` costs several times as much. */
export async function userWithTokenHash(hash: string): Promise<User | null> {
  const live = query.selectFrom("Token").select(["name", "role"]).where("revokedAt", "is", null);
  const [user] = await rowsOf(live.where("hash", "=", hash), db(), { plannedOnce: true });
  return user ?? null;
}

export async function allTokens(): Promise<Token[]> {
  return (await db().token.findMany({ orderBy: { createdAt: "desc" } })).map(toToken);
}

export async function insertToken(tx: Db, user: User, hash: string): Promise<Token> {
  return toToken(await tx.token.create({ data: { id: newId(), ...user, hash } }));
}

export async function markTokenRevoked(tx: Db, id: string): Promise<Token | null> {
  await tx.token.updateMany({ where: { id, revokedAt: null }, data: { revokedAt: new Date() } });
  const row = await tx.token.findUnique({ where: { id } });
  return row && toToken(row);
}
