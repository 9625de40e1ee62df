import { hasRole, type Role } from "@/lib/domain/access/roles";
import type { User } from "@/lib/domain/access/tokens";
import { bearerOf } from "@/lib/services/access/guesses";
import { Problem } from "@/lib/util/problem";
import { checkSameOrigin, listensOnLoopback, originOf } from "./origin";

const COOKIE = "stressboard_token";
const COOKIE_SECONDS = 30 * 86_400;

export function readsAreOpen(): boolean {
  const given = process.env.STRESSBOARD_OPEN_READS ?? "";
  return /^(?:1|true)$/i.test(given) || (listensOnLoopback() && !/^(?:0|false)$/i.test(given));
}

function cookieToken(request: Request): string | undefined {
  const value = new RegExp(`(?:^|;\\s*)${COOKIE}=([\\w-]+)`).exec(request.headers.get("cookie") ?? "")?.[1];
  return value && Buffer.from(value, "base64url").toString();
}

export async function userOf(request: Request): Promise<User | null> {
  const header = request.headers.get("authorization");
  const secret = header === null ? cookieToken(request) : /^Bearer\s+(.+)$/i.exec(header)?.[1];
  if (secret && header === null && request.method !== "GET" && request.method !== "HEAD") checkSameOrigin(request);
  return secret ? bearerOf(secret.trim()) : null;
}

const ANYONE: User = { name: "anyone", role: "read" };

export async function authorise(request: Request, role: Role | "open"): Promise<User> {
  if (role === "open" || (role === "read" && readsAreOpen())) return ANYONE;
  const user = await userOf(request);
  if (!user)
    throw new Problem(
      401,
      `${request.headers.has("authorization") ? "The token is not valid, or was revoked" : "This needs a token"}. Send Authorization: Bearer TOKEN, or sign in.`,
    );
  if (!hasRole(user, role))
    throw new Problem(403, `This needs the ${role} role, and the token "${user.name}" has only ${user.role}.`);
  return user;
}

export function sessionCookie(request: Request, secret: string | null): string {
  const secure = originOf(request).startsWith("https:") ? "; Secure" : "";
  return `${COOKIE}=${Buffer.from(secret ?? "").toString("base64url")}; Path=/; HttpOnly; SameSite=Strict; Max-Age=${secret ? COOKIE_SECONDS : 0}${secure}`;
}
