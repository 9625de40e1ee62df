import { plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";

type Time = Date | string | null;

export function stateOf(token: { revokedAt: Time; expiresAt: Time }, now: number): "live" | "revoked" | "expired" {
  if (token.revokedAt) return "revoked";
  return token.expiresAt && new Date(token.expiresAt).getTime() <= now ? "expired" : "live";
}

/** `configured` is whether STRESSBOARD_TOKEN is set, and `people` is how many have the admin role. */
export function lastAdminWarning({ configured, people }: { configured: boolean; people: number }): string {
  const others = [
    ...(configured ? ["STRESSBOARD_TOKEN"] : []),
    ...(people > 0 ? [plural(people, "person", "people")] : []),
  ];
  return others.length > 0
    ? `This is the last admin token. Without it, only ${listInWords(others)} can administer this board.`
    : "This is the last admin token. Without it, nobody can make tokens or change Settings until the server is restarted, which prints a new one.";
}
