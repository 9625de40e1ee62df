import { hasRole, type Role } from "@/lib/domain/access/roles";
import type { Caller } from "@/lib/domain/access/sessions";
import type { User } from "@/lib/domain/access/tokens";
import { bearerOf } from "@/lib/services/access/guesses";
import { type Browser, callerWithSession, type StartedSession } from "@/lib/services/access/sessions";
import { Problem } from "@/lib/util/problem";
import { readCookie, setCookie } from "./cookies";
import { checkSameOrigin, listensOnLoopback } from "./origin";

const SESSION_COOKIE = { name: "stressboard_session" };
/** The first release kept the token itself in this one. It is still read, and never set. */
const TOKEN_COOKIE = { name: "stressboard_token" };

export function readsAreOpen(): boolean {
  const given = process.env.STRESSBOARD_OPEN_READS ?? "";
  return /^(?:1|true)$/i.test(given) || (listensOnLoopback() && !/^(?:0|false)$/i.test(given));
}

export function browserOf(request: Request): Browser {
  return { userAgent: request.headers.get("user-agent"), session: readCookie(request, SESSION_COOKIE.name) };
}

/** Null where a header or a session outranks it. */
export function tokenInCookie(request: Request): string | null {
  if (request.headers.has("authorization") || browserOf(request).session) return null;
  return (
    Buffer.from(readCookie(request, TOKEN_COOKIE.name) ?? "", "base64url")
      .toString()
      .trim() || null
  );
}

export async function callerOf(request: Request): Promise<Caller | null> {
  const header = request.headers.get("authorization");
  if (header !== null) {
    const secret = /^Bearer\s+(.+)$/i.exec(header)?.[1];
    return secret ? bearerOf(secret.trim()) : null;
  }
  const [{ session }, token] = [browserOf(request), tokenInCookie(request)];
  if ((session || token) && request.method !== "GET" && request.method !== "HEAD") checkSameOrigin(request);
  if (session) return callerWithSession(session);
  return token ? bearerOf(token) : null;
}

function whyUnknown(request: Request): string {
  if (request.headers.has("authorization"))
    return "The token is not valid, or was revoked. Send Authorization: Bearer TOKEN, or sign in.";
  if (browserOf(request).session || tokenInCookie(request)) return "This browser's session has ended. Sign in again.";
  return "This needs a token. Send Authorization: Bearer TOKEN, or sign in.";
}

const ANYONE: User = { name: "anyone", role: "read" };

export async function authorise(request: Request, role: Role | "open"): Promise<User> {
  if (role === "open" || (role === "read" && readsAreOpen())) return ANYONE;
  const caller = await callerOf(request);
  if (!caller) throw new Problem(401, whyUnknown(request));
  const who = caller.kind === "token" ? `the token "${caller.name}"` : caller.name;
  if (!hasRole(caller, role))
    throw new Problem(403, `This needs the ${role} role, and ${who} has only ${caller.role}.`);
  return { name: caller.name, role: caller.role };
}

/** The headers that give a browser this session, or with null sign it out. */
export function sessionCookies(request: Request, session: StartedSession | null): [string, string][] {
  return [
    setCookie(request, SESSION_COOKIE, session?.secret, session?.seconds),
    ...(readCookie(request, TOKEN_COOKIE.name) ? [setCookie(request, TOKEN_COOKIE)] : []),
  ];
}
