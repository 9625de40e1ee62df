import { sweepStaging } from "@/lib/store/artifacts/staging";
import { tidyEmbedded } from "@/lib/store/embedded/upkeep";
import { judgeStaleRuns } from "./history/rejudge";
import { summariseChanges } from "./history/summarise";
import { log } from "./log";
import { deliverDue, forgetOldDeliveries } from "./notifications/deliver";

/** Runs a job again and again, never two at once. A failure is logged, and the next turn tries again. */
export function repeat(name: string, everyMs: number, job: () => Promise<unknown>): void {
  const turn = async (): Promise<void> => {
    await job().catch((error: unknown) => log.error({ err: error }, `${name} failed`));
    setTimeout(turn, everyMs).unref();
  };
  setTimeout(turn, everyMs).unref();
}

export function startBackgroundWork(): void {
  sweepStaging().catch((error: unknown) => log.error({ err: error }, "sweeping the staging folder failed"));
  // A late run changes the noise that similar cases lend, and a killed server may have left runs unjudged.
  repeat("judging stale runs", 1000, () => judgeStaleRuns());
  repeat("summarising changed cases and builds", 5000, summariseChanges);
  repeat("tidying the embedded database", 10_000, tidyEmbedded);
  repeat("delivering webhook messages", 1000, deliverDue);
  repeat("forgetting old deliveries", 3_600_000, forgetOldDeliveries);
}
