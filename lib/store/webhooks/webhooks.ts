import { sql } from "kysely";
import type { DeliveryState, NewWebhook, Webhook, WebhookEvent } from "@/lib/domain/webhooks/webhook";
import { type Db, db, fromJson } from "@/lib/store/db";
import type { Delivery, Webhook as WebhookRow } from "@/lib/store/generated/client";
import type { Placeholders } from "@/lib/store/placeholder";
import { prepared, query } from "@/lib/store/query";
import { newId } from "@/lib/util/ids";

function stateOf({ createdAt, deliveredAt, dueAt, attempts, lastError }: Delivery): DeliveryState {
  return {
    at: (deliveredAt ?? createdAt).toISOString(),
    state: deliveredAt ? "delivered" : dueAt ? "waiting" : "given-up",
    attempts,
    error: lastError,
  };
}

function toWebhook({ id, url, format, events, createdBy, createdAt }: WebhookRow, last?: Delivery | null): Webhook {
  return {
    id,
    url,
    format: fromJson(format),
    events: fromJson(events),
    createdBy,
    createdAt: createdAt.toISOString(),
    lastDelivery: last ? stateOf(last) : null,
  };
}

export async function allWebhooks(): Promise<Webhook[]> {
  const webhooks: Webhook[] = [];
  for (const row of await db().webhook.findMany({ orderBy: { createdAt: "desc" } })) {
    const last = await db().delivery.findFirst({
      where: { webhookId: row.id, OR: [{ deliveredAt: { not: null } }, { lastError: { not: null } }] },
      orderBy: { createdAt: "desc" },
    });
    webhooks.push(toWebhook(row, last));
  }
  return webhooks;
}

export async function findWebhook(id: string): Promise<Webhook | null> {
  const row = await db().webhook.findUnique({ where: { id } });
  return row && toWebhook(row);
}

const subscribed = prepared(({ events }: Placeholders<{ events: WebhookEvent[] }>) =>
  query
    .selectFrom("Webhook")
    .select("id")
    .where("events", "&&", sql<string[]>`${events}::text[]`)
    .orderBy("id")
    .forKeyShare(),
);

/** Each is kept from deletion until the transaction ends, so that queueing for it cannot fail an upload. */
export async function webhookIdsFor(tx: Db, events: WebhookEvent[]): Promise<string[]> {
  return (await subscribed({ events }, tx)).map(({ id }) => id);
}

export async function insertWebhook(tx: Db, webhook: NewWebhook, secret: string, createdBy: string): Promise<Webhook> {
  return toWebhook(await tx.webhook.create({ data: { id: newId(), ...webhook, secret, createdBy } }));
}

export async function deleteWebhook(tx: Db, id: string): Promise<Webhook | null> {
  const row = await tx.webhook.findUnique({ where: { id } });
  await tx.webhook.deleteMany({ where: { id } });
  return row && toWebhook(row);
}
