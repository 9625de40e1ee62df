/** For `npm run dev`. In production, lib/server/listen.ts starts the same work. */
export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME === "nodejs") await (await import("@/lib/services/background")).startBackgroundWork();
}
