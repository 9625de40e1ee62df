/** A session holds no role of its own. It is read from the person or the token on each request, on every server. */
import { accessOf } from "@/lib/domain/access/claims";
import { configuredProvider } from "@/lib/domain/access/provider";
import { browserInWords, type Caller, configuredSessionHours, type ListedSession } from "@/lib/domain/access/sessions";
import { newSessionSecret } from "@/lib/domain/access/token-secret";
import { stateOf } from "@/lib/domain/access/token-state";
import type { User } from "@/lib/domain/access/tokens";
import { audited } from "@/lib/store/access/audit";
import {
  deleteExpiredSessions,
  deleteSessions,
  insertSession,
  markSessionUsed,
  type SessionHolder,
  type StoredSession,
  unexpiredSessions,
} from "@/lib/store/access/sessions";
import { markTokenUsed } from "@/lib/store/access/tokens";
import { formatTime } from "@/lib/util/display";
import { newId, sha256 } from "@/lib/util/ids";
import { orNotFound } from "@/lib/util/problem";
import { clip, storable } from "@/lib/util/text";
import { CONFIGURED_ADMIN, configuredTokenMark } from "./configured-token";
import { noteUse } from "./last-use";
import type { TokenHolder } from "./tokens";

export interface Browser {
  userAgent: string | null;
  /** The secret of the session that it has, if any. */
  session: string | null;
}

export interface StartedSession {
  secret: string;
  seconds: number;
}

function callerIn({ person, token, configuredToken }: StoredSession): Caller | null {
  if (token)
    return stateOf(token, Date.now()) === "live" ? { name: token.name, role: token.role, kind: "token" } : null;
  if (!person) return configuredToken !== null && configuredToken === configuredTokenMark() ? CONFIGURED_ADMIN : null;
  const { role } = accessOf(person, configuredProvider());
  return role && { name: person.name, role, kind: "person" };
}

export async function callerWithSession(secret: string): Promise<Caller | null> {
  const [session] = await unexpiredSessions({ hash: sha256(secret) });
  const caller = session && callerIn(session);
  if (!caller) return null;
  await noteUse(session, markSessionUsed);
  if (session.token) await noteUse(session.token, markTokenUsed);
  return caller;
}

export async function endSession({ session }: Browser): Promise<void> {
  if (session) await deleteSessions({ hash: sha256(session) });
}

/** It takes the place of the browser's last. Only a sign-in adds a session, so this is also where the expired go. */
export async function startSession(holder: SessionHolder, browser: Browser): Promise<StartedSession> {
  await endSession(browser);
  await deleteExpiredSessions();
  const seconds = Math.ceil(configuredSessionHours()["personId" in holder ? "person" : "token"] * 3600);
  const [secret, now] = [newSessionSecret(), new Date()];
  await insertSession({
    id: newId(),
    hash: sha256(secret),
    ...holder,
    userAgent: browser.userAgent && clip(storable(browser.userAgent), 400),
    createdAt: now,
    lastUsedAt: now,
    expiresAt: new Date(now.getTime() + seconds * 1000),
  });
  return { secret, seconds };
}

export function startTokenSession({ tokenId }: TokenHolder, browser: Browser): Promise<StartedSession> {
  return startSession(tokenId ? { tokenId } : { configuredToken: configuredTokenMark() ?? "" }, browser);
}

async function liveSessions(asking: Browser, where?: { id: string }): Promise<ListedSession[]> {
  const own = asking.session && sha256(asking.session);
  return (await unexpiredSessions(where)).flatMap((session) => {
    const [caller, expiresAt, tokenExpiresAt] = [
      callerIn(session),
      session.expiresAt.toISOString(),
      session.token?.expiresAt,
    ];
    if (!caller) return [];
    return {
      id: session.id,
      ...caller,
      browser: browserInWords(session.userAgent),
      createdAt: session.createdAt.toISOString(),
      lastUsedAt: session.lastUsedAt.toISOString(),
      expiresAt: tokenExpiresAt && tokenExpiresAt < expiresAt ? tokenExpiresAt : expiresAt,
      current: session.hash === own,
    };
  });
}

export const listSessions: (asking: Browser) => Promise<ListedSession[]> = liveSessions;

export async function revokeSession(id: string, asking: Browser, user: User): Promise<void> {
  const { name, browser, createdAt } = orNotFound((await liveSessions(asking, { id }))[0], `session ${id}`);
  await audited((tx) => deleteSessions({ id }, tx), {
    by: user.name,
    action: "session.revoked",
    subject: name,
    detail: `Signed in at ${formatTime(createdAt)}${browser ? `, with ${browser}` : ""}`,
  });
}
