import { timingSafeEqual } from "node:crypto";
import { newTokenSecret } from "@/lib/domain/access/token-secret";
import type { CreatedToken, Token, User } from "@/lib/domain/access/tokens";
import { audited } from "@/lib/store/access/audit";
import { allTokens, insertToken, markTokenRevoked, userWithTokenHash } from "@/lib/store/access/tokens";
import { sha256 } from "@/lib/util/ids";
import { orNotFound } from "@/lib/util/problem";

export async function userWithToken(secret: string): Promise<User | null> {
  const [hash, configured] = [sha256(secret), process.env.STRESSBOARD_TOKEN?.trim()];
  if (configured && timingSafeEqual(Buffer.from(hash), Buffer.from(sha256(configured))))
    return { name: "admin", role: "admin" };
  return userWithTokenHash(hash);
}

export const listTokens: () => Promise<Token[]> = allTokens;

export async function createToken(holder: User, user: User): Promise<CreatedToken> {
  const secret = newTokenSecret();
  const token = await audited((tx) => insertToken(tx, holder, sha256(secret)), {
    by: user.name,
    action: "token.created",
    subject: holder.name,
    detail: `With the ${holder.role} role`,
  });
  return { ...token, token: secret };
}

export function revokeToken(id: string, user: User): Promise<Token> {
  return audited(
    async (tx) => orNotFound(await markTokenRevoked(tx, id), `token ${id}`),
    ({ name, role }) => ({ by: user.name, action: "token.revoked", subject: name, detail: `It had the ${role} role` }),
  );
}
