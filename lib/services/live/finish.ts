/** Makes a live run an ordinary upload, by the way that any post takes. */
import type { User } from "@/lib/domain/access/tokens";
import type { FinishQuery } from "@/lib/domain/live/updates";
import { countsFor } from "@/lib/domain/runs/counting";
import { ingest, type Posted, preview, type Receive } from "@/lib/services/ingest/ingest";
import type { Received } from "@/lib/services/ingest/prepare";
import { withStagingFolder } from "@/lib/store/artifacts/staging";
import { transaction } from "@/lib/store/db";
import { liveRowToPost, lockLiveRow, updateLiveRow } from "@/lib/store/live/live-runs";
import { countPieces } from "@/lib/store/live/pieces";
import { runsWithIds } from "@/lib/store/runs/read";
import { isRefusal, orNotFound, Problem } from "@/lib/util/problem";
import { joinedFiles } from "./joined-files";
import { deleteStaleRuns } from "./lost";
import { checkPoster } from "./updates";

/** Files that fail by themselves are posted as `push` would post them. Those that would not must not hide the trouble. */
async function withTrouble(received: Received, trouble: string): Promise<Received> {
  const runs = await preview(async () => received).then(
    (previewed) => previewed.runs,
    (error: unknown) => (isRefusal(error) ? [] : Promise.reject(error)),
  );
  if (runs.some((run) => !countsFor("numbers", run))) return received;
  return { ...received, query: [["incomplete", trouble]] };
}

async function markFinished(id: string, runIds: string[], refusal: string | null): Promise<void> {
  await transaction(async (tx) => {
    const row = orNotFound(await lockLiveRow(tx, id), `live run ${id}`);
    const staleRunIds = [...row.staleRunIds, ...(row.state === "lost" ? row.runIds : [])];
    await updateLiveRow(tx, id, { state: "finished", runIds, refusal, staleRunIds, updatedAt: new Date() });
  });
  await deleteStaleRuns();
}

/** `receive` has the fields, and the files that were not followed. */
export async function finishLiveRun(
  id: string,
  { pieces, trouble }: FinishQuery,
  receive: Receive,
  user: User,
): Promise<Posted> {
  const row = orNotFound(await liveRowToPost(id), `live run ${id}`);
  checkPoster(row, user);
  if (row.state === "finished" && row.refusal) throw new Problem(422, row.refusal);
  if (row.state === "finished") return { created: false, runs: await runsWithIds(row.runIds), files: [], warnings: [] };
  const had = await countPieces(id);
  if (had !== pieces)
    throw new Problem(409, `The board has ${had} of this live run's ${pieces} pieces. Post its folder with push.`);
  try {
    const posted = await withStagingFolder(async (folder) => {
      const { parts, form } = await receive(folder);
      const received: Received = { form, query: [], parts: [...parts, ...(await joinedFiles(id, row.files, folder))] };
      // A retry that overlaps the first try may have had its pieces deleted under it.
      if ((await countPieces(id)) !== pieces)
        throw new Problem(503, "This live run has just been finished. Ask again.");
      const whole = trouble ? await withTrouble(received, trouble) : received;
      return ingest(async () => whole, user);
    });
    await markFinished(
      id,
      posted.runs.map((run) => run.id),
      null,
    );
    return posted;
  } catch (error) {
    if (isRefusal(error)) await markFinished(id, [], error.message);
    throw error;
  }
}
