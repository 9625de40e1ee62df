import { randomUUID } from "node:crypto";

/** A proxy's own id is kept, so that its log and ours can be joined. */
export function requestIdFrom(header: unknown): string {
  return typeof header === "string" && /^[\w.:=-]{8,128}$/.test(header) ? header : randomUUID();
}
