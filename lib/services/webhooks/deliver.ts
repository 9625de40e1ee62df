import { createHmac } from "node:crypto";
import type { Message } from "@/lib/domain/webhooks/webhook";
import { log } from "@/lib/services/log";
import { refreshSummaries } from "@/lib/services/summaries/summarise";
import { takeUntold } from "@/lib/store/webhooks/announcements";
import {
  type ClaimedDelivery,
  claimDelivery,
  dueDeliveryIds,
  forgetDeliveriesBefore,
  recordAttempt,
  settleMessage,
} from "@/lib/store/webhooks/deliveries";
import { DAY_MS } from "@/lib/util/display";
import { errorCode, messageOf } from "@/lib/util/problem";
import { canonicalJson, clip } from "@/lib/util/text";
import { buildMessage } from "./messages";
import { newsOf } from "./news";
import { slackBody } from "./slack";

const TIMEOUT_MS = 10_000;
const LEASE_MS = 30_000;
const MOST_AT_ONCE = 16;
/** The waits double from two seconds to an hour, so this is about a day. */
const MOST_ATTEMPTS = 35;
const KEPT_DAYS = 30;

const sending = new Set<Promise<void>>();
const stopping = { now: false };

/** Resolves to why it failed, or to null. The answer's body is never read, so nothing of the receiver's is shown. */
async function send({ id, createdAt, webhook }: ClaimedDelivery, message: Message): Promise<string | null> {
  const body = canonicalJson(webhook.format === "slack" ? slackBody(message) : { id, at: createdAt, ...message });
  try {
    const response = await fetch(webhook.url, {
      method: "POST",
      body,
      headers: {
        "content-type": "application/json",
        "user-agent": "Stressboard",
        "x-stressboard-delivery": id,
        "x-stressboard-event": message.event,
        "x-stressboard-signature": `sha256=${createHmac("sha256", webhook.secret).update(body).digest("hex")}`,
      },
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    if (response.ok) return null;
    return `It answered ${response.status}${response.status < 400 ? ", and redirects are not followed" : ""}.`;
  } catch (error) {
    if (error instanceof Error && error.name === "TimeoutError")
      return `It did not answer within ${TIMEOUT_MS / 1000} seconds.`;
    const cause = error instanceof Error ? error.cause : error;
    return `It could not be reached (${errorCode(cause) ?? clip(messageOf(cause), 100)}).`;
  }
}

async function messageFor({ id, payload, webhook }: ClaimedDelivery): Promise<Message | null> {
  if ("event" in payload) return payload;
  const { build, broken, offMain, confirmed } = await newsOf(payload.runIds, webhook.events);
  return settleMessage(id, async (tx) => {
    const untold = await takeUntold(tx, webhook.id, confirmed);
    return buildMessage(build, broken, [...untold.map(({ run }) => run), ...offMain]);
  });
}

interface Ready {
  delivery: ClaimedDelivery;
  message: Message;
}

/** Null if another server has it, or there is nothing to tell. */
async function makeReady(id: string): Promise<Ready | null> {
  // After a large import this can take longer than the lease, and another server would then send the message too.
  await refreshSummaries();
  const delivery = await claimDelivery(id, LEASE_MS);
  const message = delivery && (await messageFor(delivery));
  return message && { delivery, message };
}

async function deliver({ delivery, message }: Ready): Promise<void> {
  const error = await send(delivery, message);
  const retryAt = new Date(Date.now() + Math.min(3_600_000, 1000 * 2 ** delivery.attempts));
  await recordAttempt(delivery.id, error, error !== null && delivery.attempts < MOST_ATTEMPTS ? retryAt : null);
}

/**
 * Messages are written in turn, so that a quick one does not overtake one that came due before it. No answer is waited
 * for: one slow receiver must not hold up the others.
 */
export async function deliverDue(): Promise<void> {
  for (const id of await dueDeliveryIds(MOST_AT_ONCE - sending.size)) {
    if (stopping.now) return;
    const ready = makeReady(id);
    const done: Promise<void> = ready
      .then((each) => (each ? deliver(each) : undefined))
      .catch((error: unknown) => log.error({ err: error }, "delivering a webhook message failed"))
      .finally(() => sending.delete(done));
    sending.add(done);
    await Promise.allSettled([ready]);
  }
}

/** A message cut off before its answer is recorded would be sent a second time. */
export async function finishDeliveries(): Promise<void> {
  stopping.now = true;
  await Promise.all(sending);
}

export function forgetOldDeliveries(): Promise<void> {
  return forgetDeliveriesBefore(new Date(Date.now() - KEPT_DAYS * DAY_MS));
}
