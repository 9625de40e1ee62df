/** Takes what a follower sends. Each update stands alone, and may come twice or to another server. */
import { pick, sumBy } from "es-toolkit";
import { hasRole } from "@/lib/domain/access/roles";
import type { User } from "@/lib/domain/access/tokens";
import { checkLimit, describeLimit, limitOf } from "@/lib/domain/api/limits";
import type { Alarm, LiveStatus } from "@/lib/domain/live/live-run";
import type { Beginning, Begun, Update } from "@/lib/domain/live/updates";
import { maskEntry, readPostedFields } from "@/lib/services/ingest/posted-fields";
import { liveRunMessage } from "@/lib/services/webhooks/messages";
import { type Db, lock, transaction } from "@/lib/store/db";
import { countRunning, insertLiveRow, lockLiveRow, updateLiveRow } from "@/lib/store/live/live-runs";
import { countPieces, insertPieces } from "@/lib/store/live/pieces";
import { readSettings } from "@/lib/store/settings/settings";
import { queueMessage } from "@/lib/store/webhooks/deliveries";
import { webhookIdsFor } from "@/lib/store/webhooks/webhooks";
import { known } from "@/lib/util/collections";
import { orNotFound, Problem } from "@/lib/util/problem";
import { livePath } from "./live-runs";
import { deleteStaleRuns } from "./lost";

export function checkPoster({ postedBy }: { postedBy: string }, user: User): void {
  if (postedBy !== user.name && !hasRole(user, "admin")) throw new Problem(403, `This live run is ${postedBy}'s.`);
}

export async function beginLiveRun(
  id: string,
  { fields, status }: Beginning,
  user: User,
  origin: string,
): Promise<Begun> {
  if (!/^[\w-]{8,64}$/.test(id)) throw new Problem(422, "A live run's id must be 8 to 64 letters, digits, - or _.");
  readPostedFields(Object.entries(fields), []);
  const settings = pick(await readSettings(), ["aliases", "gateRules", "logPatterns"]);
  const received = await transaction(async (tx) => {
    await lock(tx, ["live runs"]);
    const earlier = await lockLiveRow(tx, id);
    if (earlier) checkPoster(earlier, user);
    else if ((await countRunning(tx)) >= limitOf("liveRuns"))
      throw new Problem(409, `The board is at ${describeLimit("liveRuns")}. This one can be posted when it ends.`);
    else
      await insertLiveRow(tx, {
        id,
        postedBy: user.name,
        status,
        fields: Object.fromEntries(Object.entries(fields).map(maskEntry)),
      });
    return countPieces(id, tx);
  });
  return { received, settings, url: origin + livePath(id) };
}

/** A trial, a study or a bisection's run may be meant to fail. */
async function announce(tx: Db, id: string, status: LiveStatus, alarms: Alarm[]): Promise<void> {
  if (alarms.length === 0 || status.study || status.experiment || status.bisect) return;
  const webhookIds = await webhookIdsFor(tx, ["failure"]);
  if (webhookIds.length > 0) await queueMessage(tx, webhookIds, liveRunMessage(id, livePath(id), status, alarms));
}

/** Pieces that the board has are passed over, and so are those after a gap. The answer says where to go on. */
export async function updateLiveRun(
  id: string,
  { first, pieces, ...shown }: Update,
  user: User,
): Promise<{ received: number }> {
  const { received, wasLost } = await transaction(async (tx) => {
    const row = orNotFound(await lockLiveRow(tx, id), `live run ${id}`);
    checkPoster(row, user);
    if (row.state === "finished") return { received: first + pieces.length, wasLost: false };
    const had = await countPieces(id, tx);
    const fresh = first > had ? [] : pieces.slice(had - first).map((piece, at) => ({ ...piece, number: had + at }));
    const bytes = Number(row.bytes) + sumBy(fresh, ({ data }) => Buffer.byteLength(data, "base64"));
    checkLimit("uploadBytes", bytes);
    if (fresh.length > 0) await insertPieces(tx, id, fresh);
    const alarms = shown.status?.alarms.filter(({ kind }) => !row.alarmed.includes(kind)) ?? [];
    if (shown.status) await announce(tx, id, shown.status, alarms);
    await updateLiveRow(tx, id, {
      ...known(shown),
      bytes,
      alarmed: [...row.alarmed, ...alarms.map(({ kind }) => kind)],
      updatedAt: new Date(),
      claimedAt: null,
      ...(row.state === "lost" && {
        state: "running",
        refusal: null,
        runIds: [],
        staleRunIds: [...row.staleRunIds, ...row.runIds],
      }),
    });
    return { received: had + fresh.length, wasLost: row.state === "lost" };
  });
  if (wasLost) await deleteStaleRuns();
  return { received };
}
