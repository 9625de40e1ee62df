/** Live runs whose follower has fallen silent. What arrived is judged, and is taken back if the follower returns. */
import { limitOf } from "@/lib/domain/api/limits";
import { ingest } from "@/lib/services/ingest/ingest";
import type { Received } from "@/lib/services/ingest/prepare";
import { deleteRuns } from "@/lib/services/runs/delete";
import { transaction } from "@/lib/store/db";
import {
  claimSilent,
  forgetStaleRuns,
  liveRowToPost,
  lockLiveRow,
  updateLiveRow,
  withStaleRuns,
} from "@/lib/store/live/live-runs";
import { deleteSpentPieces } from "@/lib/store/live/pieces";
import { runsWithIds } from "@/lib/store/runs/read";
import { DAY_MS, formatTime } from "@/lib/util/display";
import { isProblem, isRefusal, orNotFound } from "@/lib/util/problem";
import { joinedFiles } from "./joined-files";

/** After this, a server that began to judge one is taken to have died. */
const CLAIM_MS = 5 * 60_000;

/** A run that a baseline or a sign-off holds by now cannot be deleted, and stays. */
export async function deleteStaleRuns(): Promise<void> {
  for (const { id, postedBy, runIds, staleRunIds } of await withStaleRuns()) {
    // The lines of an imported history are the same runs in any upload.
    const stale = await runsWithIds(staleRunIds.filter((each) => !runIds.includes(each)));
    const own = stale.filter(({ incomplete }) => incomplete?.includes(id)).map((run) => run.id);
    if (own.length > 0)
      await deleteRuns(own, { name: postedBy, role: "upload" }).catch((error: unknown) => {
        if (!isProblem(error) || error.status >= 500) throw error;
      });
    await forgetStaleRuns(id, staleRunIds);
  }
}

async function judgeLost(id: string): Promise<void> {
  const { fields, files, postedBy, updatedAt } = orNotFound(await liveRowToPost(id), `live run ${id}`);
  const incomplete = `Live run ${id} was lost: its follower last reported at ${formatTime(updatedAt.getTime())}, and the test may have gone on`;
  const receive = async (folder: string): Promise<Received> => ({
    parts: await joinedFiles(id, files, folder),
    form: Object.entries({ ...fields, incomplete }),
    query: [],
  });
  const outcome = await ingest(receive, { name: postedBy, role: "upload" }).then(
    ({ runs }) => ({ runIds: runs.map((run) => run.id), refusal: null }),
    (error: unknown) => (isRefusal(error) ? { runIds: [], refusal: error.message } : Promise.reject(error)),
  );
  await transaction(async (tx) => {
    const now = orNotFound(await lockLiveRow(tx, id), `live run ${id}`);
    const isBack = now.updatedAt > updatedAt;
    await updateLiveRow(
      tx,
      id,
      isBack ? { staleRunIds: [...now.staleRunIds, ...outcome.runIds] } : { ...outcome, state: "lost" },
    );
  });
}

/** Since when this server could have heard a follower. Its own absence is not theirs. */
let listeningSince: number | null = null;

export async function tendLiveRuns(): Promise<void> {
  const [now, silenceMs] = [Date.now(), 1000 * limitOf("liveSilence")];
  const since = listeningSince ?? now;
  listeningSince = null;
  while (now - since > silenceMs) {
    const id = await claimSilent(new Date(now - silenceMs), new Date(now - CLAIM_MS));
    if (id === null) break;
    await judgeLost(id);
  }
  await deleteStaleRuns();
  while ((await deleteSpentPieces(new Date(now - DAY_MS))) > 0);
  listeningSince = since;
}
