import { randomBytes } from "node:crypto";

/** The prefix lets secret scanners, ours among them, recognise one. 256 random bits need no slow hash. */
export function newTokenSecret(): string {
  return `sbt_${randomBytes(32).toString("base64url")}`;
}

/** What a signed-in browser's cookie holds. */
export function newSessionSecret(): string {
  return `sbs_${randomBytes(32).toString("base64url")}`;
}
