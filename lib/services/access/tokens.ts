import { accessOf } from "@/lib/domain/access/claims";
import { configuredProvider } from "@/lib/domain/access/provider";
import type { Caller } from "@/lib/domain/access/sessions";
import { newTokenSecret } from "@/lib/domain/access/token-secret";
import { lastAdminWarning, stateOf } from "@/lib/domain/access/token-state";
import type { CreatedToken, NewToken, Token, User } from "@/lib/domain/access/tokens";
import { audited, recordAudit } from "@/lib/store/access/audit";
import { allPeople, withPeople } from "@/lib/store/access/people";
import {
  allTokens,
  insertToken,
  markTokenUsed,
  type StoredToken,
  tokenWithHash,
  updateToken,
} from "@/lib/store/access/tokens";
import { formatTime } from "@/lib/util/display";
import { sha256 } from "@/lib/util/ids";
import { orNotFound, Problem } from "@/lib/util/problem";
import { CONFIGURED_ADMIN, configuredToken, isConfiguredToken } from "./configured-token";
import { noteUse } from "./last-use";

/** `tokenId` is absent for STRESSBOARD_TOKEN. */
export type TokenHolder = Caller & { tokenId?: string };

/** An expired token is refused by name, so that a job's log says what to renew. */
export async function holderOfToken(secret: string): Promise<TokenHolder | null> {
  const hash = sha256(secret);
  if (isConfiguredToken(hash)) return CONFIGURED_ADMIN;
  const token = await tokenWithHash(hash);
  if (!token || token.revokedAt) return null;
  if (token.expiresAt && stateOf(token, Date.now()) === "expired")
    throw new Problem(
      401,
      `The token "${token.name}" expired at ${formatTime(token.expiresAt.getTime())}. An admin can make a new one.`,
    );
  await noteUse(token, markTokenUsed);
  return { name: token.name, role: token.role, kind: "token", tokenId: token.id };
}

export async function listTokens(): Promise<Token[]> {
  const [tokens, people, provider] = [await allTokens(), await allPeople(), configuredProvider()];
  const admins = tokens.filter((token) => token.role === "admin" && stateOf(token, Date.now()) === "live");
  const warning = lastAdminWarning({
    configured: configuredToken() !== null,
    people: people.filter((person) => person.subject !== null && accessOf(person, provider).role === "admin").length,
  });
  return tokens.map((token) => ({
    ...token,
    lastAdminWarning: admins.length === 1 && admins[0] === token ? warning : null,
  }));
}

async function asListed({ id }: StoredToken): Promise<Token> {
  return orNotFound(
    (await listTokens()).find((token) => token.id === id),
    `token ${id}`,
  );
}

export async function createToken({ name, role, expiresAt }: NewToken, user: User): Promise<CreatedToken> {
  const secret = newTokenSecret();
  const token = await withPeople(async (tx, people) => {
    if (people.some((person) => person.name.toLowerCase() === name.toLowerCase()))
      throw new Problem(
        409,
        `A person signs in as ${name}, and the token's work would read as theirs. Add what it is for, as in "${name}'s scripts".`,
      );
    const detail = `With the ${role} role${expiresAt ? `, until ${formatTime(expiresAt)}` : ""}`;
    await recordAudit(tx, { by: user.name, action: "token.created", subject: name, detail });
    return insertToken(tx, { name, role, expiresAt: expiresAt ? new Date(expiresAt) : null, hash: sha256(secret) });
  });
  return { ...(await asListed(token)), token: secret };
}

export async function setTokenExpiry(id: string, expiresAt: string | null, user: User): Promise<Token> {
  const changed = await audited(
    async (tx) => {
      const token = orNotFound(
        (await allTokens(tx)).find((each) => each.id === id),
        `token ${id}`,
      );
      const state = stateOf(token, Date.now());
      if (state !== "live")
        throw new Problem(409, `The token "${token.name}" is ${state}, and stays so. Make a new one.`);
      await updateToken(tx, id, { expiresAt: expiresAt ? new Date(expiresAt) : null });
      return token;
    },
    ({ name }) => ({
      by: user.name,
      action: "token.changed",
      subject: name,
      detail: expiresAt ? `It expires at ${formatTime(expiresAt)}` : "It never expires",
    }),
  );
  return asListed(changed);
}

export async function revokeToken(id: string, user: User): Promise<Token> {
  const revoked = await audited(
    async (tx) => orNotFound(await updateToken(tx, id, { revokedAt: new Date() }), `token ${id}`),
    ({ name, role }) => ({ by: user.name, action: "token.revoked", subject: name, detail: `It had the ${role} role` }),
  );
  return { ...revoked, lastAdminWarning: null };
}
