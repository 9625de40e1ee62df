import { uniq } from "es-toolkit";
import type { Message, WebhookEvent, WebhookFormat } from "@/lib/domain/webhooks/webhook";
import { type Db, db, fromJson, lock, toJson, transaction } from "@/lib/store/db";
import { newId } from "@/lib/util/ids";

/** Runs that may be worth a message. They become one when first due, so that every retry says the same. */
export interface Gathered {
  runIds: string[];
}

export interface ClaimedDelivery {
  id: string;
  attempts: number;
  createdAt: Date;
  payload: Gathered | Message;
  webhook: { id: string; url: string; secret: string; format: WebhookFormat; events: WebhookEvent[] };
}

export interface Pace {
  /** How long a build must be quiet before its message goes. */
  quietMs: number;
  /** The longest that a busy build can put its message off. */
  longestMs: number;
  /** The least time between two messages about one build. */
  apartMs: number;
}

export async function queueMessage(tx: Db, webhookIds: string[], message: Message): Promise<void> {
  const shared = { topic: message.event, payload: toJson(message), dueAt: new Date() };
  await tx.delivery.createMany({ data: webhookIds.map((webhookId) => ({ id: newId(), webhookId, ...shared })) });
}

/** Adds runs to the topic's unsent message, or starts one. The caller holds the topic's lock. */
export async function gatherRuns(
  tx: Db,
  where: { webhookId: string; topic: string },
  runIds: string[],
  pace: Pace,
): Promise<void> {
  const quietAt = Date.now() + pace.quietMs;
  const open = await tx.delivery.findFirst({ where: { ...where, attempts: 0 } });
  if (open) {
    const dueAt = Math.max(Number(open.dueAt), Math.min(quietAt, Number(open.createdAt) + pace.longestMs));
    const payload = { runIds: uniq([...fromJson<Gathered>(open.payload).runIds, ...runIds]) };
    // It may have been claimed since it was read.
    const added = await tx.delivery.updateMany({
      where: { id: open.id, attempts: 0 },
      data: { payload, dueAt: new Date(dueAt) },
    });
    if (added.count > 0) return;
  }
  const told = await tx.delivery.findFirst({
    where: { ...where, payload: { path: ["event"], equals: "build" } },
    orderBy: { createdAt: "desc" },
  });
  const dueAt = new Date(Math.max(quietAt, told ? Number(told.deliveredAt ?? told.createdAt) + pace.apartMs : 0));
  await tx.delivery.createMany({ data: { id: newId(), ...where, payload: { runIds }, dueAt } });
}

/** First tries come before retries, so that a dead receiver's backlog holds up nobody else. */
export async function dueDeliveryIds(most: number): Promise<string[]> {
  const rows = await db().delivery.findMany({
    select: { id: true },
    where: { dueAt: { lte: new Date() } },
    orderBy: [{ attempts: "asc" }, { dueAt: "asc" }],
    take: most,
  });
  return rows.map(({ id }) => id);
}

/**
 * Takes a due delivery by putting it off until the lease ends. Of two servers only one succeeds, and what a killed
 * server held comes due again.
 */
export async function claimDelivery(id: string, leaseMs: number): Promise<ClaimedDelivery | null> {
  const now = new Date();
  const { count: taken } = await db().delivery.updateMany({
    where: { id, dueAt: { lte: now } },
    data: { dueAt: new Date(Number(now) + leaseMs), attempts: { increment: 1 } },
  });
  return taken > 0 ? fromJson(await db().delivery.findUnique({ where: { id }, include: { webhook: true } })) : null;
}

/**
 * Makes a delivery's message once, and one at a time, so that `compose` can note what it tells. With
 * nothing to say, the delivery is dropped.
 */
export function settleMessage(id: string, compose: (tx: Db) => Promise<Message | null>): Promise<Message | null> {
  return transaction(async (tx) => {
    await lock(tx, ["settling a message"]);
    const row = await tx.delivery.findUnique({ where: { id } });
    const payload = row && fromJson<Gathered | Message>(row.payload);
    if (!payload || "event" in payload) return payload;
    const message = await compose(tx);
    if (message) await tx.delivery.updateMany({ where: { id }, data: { payload: toJson(message) } });
    else await tx.delivery.deleteMany({ where: { id } });
    return message;
  });
}

export async function recordAttempt(id: string, lastError: string | null, dueAt: Date | null): Promise<void> {
  await db().delivery.updateMany({
    where: { id },
    data: { lastError, dueAt, deliveredAt: lastError === null ? new Date() : null },
  });
}

export async function forgetDeliveriesBefore(time: Date): Promise<void> {
  await db().delivery.deleteMany({ where: { dueAt: null, createdAt: { lt: time } } });
}
