import type { Token, User } from "@/lib/domain/access/tokens";
import { type Db, db, fromJson } from "@/lib/store/db";
import type { Token as TokenRow } from "@/lib/store/generated/client";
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

export async function userWithTokenHash(hash: string): Promise<User | null> {
  const [user] = await db().$queryRaw<
    User[]
  >`SELECT name, role FROM "Token" WHERE hash = ${hash} AND "revokedAt" IS NULL`;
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
