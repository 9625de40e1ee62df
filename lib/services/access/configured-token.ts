/** STRESSBOARD_TOKEN, which is an admin's for as long as it is set, and is stored nowhere. */
import { scryptSync, timingSafeEqual } from "node:crypto";
import { memoize } from "es-toolkit";
import type { Caller } from "@/lib/domain/access/sessions";
import { sha256 } from "@/lib/util/ids";

export const CONFIGURED_ADMIN: Caller = { name: "admin", role: "admin", kind: "token" };

export const configuredToken = (): string | null => process.env.STRESSBOARD_TOKEN?.trim() || null;

export function isConfiguredToken(hash: string): boolean {
  const token = configuredToken();
  return token !== null && timingSafeEqual(Buffer.from(hash), Buffer.from(sha256(token)));
}

const slowHash = memoize((token: string) => scryptSync(token, "stressboard session", 32).toString("hex"));

/** What ties a session to it. The hash is a slow one, since a person chose the token and it may be short. */
export function configuredTokenMark(): string | null {
  const token = configuredToken();
  return token && slowHash(token);
}
