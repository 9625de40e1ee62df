import { sweepArtifactStore } from "@/lib/store/artifacts/files";
import { eraseFreed } from "@/lib/store/artifacts/freed";
import { sweepStaging } from "@/lib/store/artifacts/staging";
import { sweepBackupLeftovers } from "@/lib/store/backup/leftovers";
import { isEmbedded } from "@/lib/store/db";
import { tidyEmbedded } from "@/lib/store/embedded/upkeep";
import { messageOf } from "@/lib/util/problem";
import { renewSignatures } from "./failures/signatures";
import { finishImports } from "./ingest/unfinished";
import { tendLiveRuns } from "./live/lost";
import { log } from "./log";
import { refreshSummaries } from "./summaries/summarise";
import { pruneIfDue } from "./upkeep/retention";
import { sweepUnlisted } from "./upkeep/unlisted";
import { deliverDue, forgetOldDeliveries } from "./webhooks/deliver";

const HOUR_MS = 3_600_000;

/** Runs a job again and again, never two at once. A failure is logged once, however many turns it lasts. */
function repeat(name: string, everyMs: number, job: () => Promise<unknown>): void {
  let lastFailure: string | null = null;
  const turn = async (): Promise<void> => {
    try {
      await job();
      if (lastFailure !== null) log.warn(`${name} works again`);
      lastFailure = null;
    } catch (error) {
      if (messageOf(error) !== lastFailure) log.error({ err: error }, `${name} failed`);
      lastFailure = messageOf(error);
    }
    setTimeout(turn, everyMs).unref();
  };
  setTimeout(turn, everyMs).unref();
}

/** Every server runs every job, so each must be safe to run on two at once. */
export async function startBackgroundWork(): Promise<void> {
  // No other server can be at work on one, so it is whole before anyone looks.
  if (isEmbedded())
    await finishImports(new Date()).catch((error: unknown) => log.error({ err: error }, "finishing an import failed"));
  sweepBackupLeftovers().catch((error: unknown) => log.error({ err: error }, "tidying after a backup failed"));
  // So that a read seldom finds much to do, and that a killed server's runs are judged.
  repeat("refreshing judgements and summaries", 3000, refreshSummaries);
  // Not only at the start, since a backup of an earlier version may be restored at any time.
  repeat("giving old failures their new signatures", 2000, renewSignatures);
  repeat("tidying the embedded database", 10_000, tidyEmbedded);
  repeat("delivering webhook messages", 1000, deliverDue);
  repeat("forgetting old deliveries", HOUR_MS, forgetOldDeliveries);
  repeat("sweeping the staging folder", HOUR_MS, () => sweepStaging({ alone: false }));
  repeat("sweeping the artifact store", HOUR_MS, sweepArtifactStore);
  repeat("erasing the files of deleted runs", HOUR_MS, eraseFreed);
  repeat("sweeping the files of failed posts", 5000, sweepUnlisted);
  repeat("finishing imports that were cut off", 10_000, () => finishImports());
  repeat("judging live runs that were lost", 2000, tendLiveRuns);
  repeat("dropping old files", 2000, pruneIfDue);
}
