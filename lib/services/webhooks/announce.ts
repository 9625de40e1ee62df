import { countsFor } from "@/lib/domain/runs/counting";
import type { JudgedRun } from "@/lib/domain/runs/run";
import type { SignOffNews } from "@/lib/domain/webhooks/webhook";
import { type Db, lock, transaction } from "@/lib/store/db";
import { gatherRuns, type Pace, queueMessage } from "@/lib/store/webhooks/deliveries";
import { webhookIdsFor } from "@/lib/store/webhooks/webhooks";
import { groupBy } from "@/lib/util/collections";
import { signOffMessage } from "./messages";

function millisecondsIn(variable: string, defaultSeconds: number): number {
  const configured = Number.parseFloat(process.env[variable] ?? "");
  return 1000 * (configured >= 0 ? Math.min(configured, 86_400) : defaultSeconds);
}

function pace(): Pace {
  const quietMs = millisecondsIn("STRESSBOARD_WEBHOOK_QUIET_SECONDS", 10);
  return { quietMs, longestMs: 12 * quietMs, apartMs: millisecondsIn("STRESSBOARD_WEBHOOK_FOLLOW_UP_SECONDS", 1800) };
}

/**
 * Notes runs for their build's message, in the transaction that stores them so that a kill cannot lose one. Whether
 * they are worth telling of is decided when the message is due, since regressions are not yet known.
 */
export async function announceRuns(tx: Db, runs: { id: string; judged: JudgedRun }[]): Promise<void> {
  // A trial says nothing about its build, and an experiment's control arm is meant to fail.
  const topics = groupBy(
    runs.filter(({ judged }) => countsFor("build", { ...judged, excluded: null })),
    ({ judged }) => `build ${judged.build ?? ""}`,
  );
  const webhookIds = topics.size > 0 ? await webhookIdsFor(tx, ["failure", "regression"]) : [];
  if (webhookIds.length === 0) return;
  await lock(
    tx,
    [...topics.keys()].map((topic) => `message about ${topic}`),
  );
  for (const [topic, own] of topics) {
    const runIds = own.map(({ id }) => id);
    for (const webhookId of webhookIds) await gatherRuns(tx, { webhookId, topic }, runIds, pace());
  }
}

/** Pass the transaction that stores the sign-off, so that the two are kept together or not at all. */
export async function announceSignOff(signOff: SignOffNews, tx?: Db): Promise<void> {
  if (!tx) return transaction((own) => announceSignOff(signOff, own));
  const webhookIds = await webhookIdsFor(tx, ["sign-off"]);
  if (webhookIds.length > 0) await queueMessage(tx, webhookIds, signOffMessage(signOff));
}
