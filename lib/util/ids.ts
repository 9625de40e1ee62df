import { createHash, randomBytes } from "node:crypto";

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** An opaque id that follows from what it names, so that two servers given the same thing agree on it. */
export function idFor(identity: string): string {
  return sha256(identity).slice(0, 20);
}

export function newId(): string {
  return randomBytes(10).toString("hex");
}

export function mayBeInId(text: string): boolean {
  return /^[0-9a-f]{1,20}$/.test(text);
}
