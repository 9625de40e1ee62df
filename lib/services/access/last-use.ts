import { log } from "@/lib/services/log";

const KEPT_TO_MS = 60_000;

/** Writes at most once a minute, so that a busy token costs a post nothing. Failing to write refuses no request. */
export async function noteUse(
  { id, lastUsedAt }: { id: string; lastUsedAt: Date | string | null },
  mark: (id: string, unlessSince: Date) => Promise<void>,
): Promise<void> {
  const since = new Date(Date.now() - KEPT_TO_MS);
  if (lastUsedAt && new Date(lastUsedAt) >= since) return;
  await mark(id, since).catch((error: unknown) => log.warn({ err: error }, "noting a last use failed"));
}
