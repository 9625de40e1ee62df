import { randomBytes } from "node:crypto";
import { uniq } from "es-toolkit";
import type { User } from "@/lib/domain/access/tokens";
import type { CreatedWebhook, NewWebhook, Webhook } from "@/lib/domain/webhooks/webhook";
import { audited } from "@/lib/store/access/audit";
import { db } from "@/lib/store/db";
import { queueMessage } from "@/lib/store/webhooks/deliveries";
import { allWebhooks, deleteWebhook, findWebhook, insertWebhook } from "@/lib/store/webhooks/webhooks";
import { orNotFound, Problem } from "@/lib/util/problem";
import { testMessage } from "./messages";

/** Enough to tell two addresses apart, and too little to post to either. */
function withPathHidden(webhook: Webhook): Webhook {
  const { origin, pathname, search } = new URL(webhook.url);
  const rest = pathname + search;
  return { ...webhook, url: origin + (rest.length > 12 ? `/…${rest.slice(-4)}` : rest) };
}

export async function listWebhooks(): Promise<Webhook[]> {
  return (await allWebhooks()).map(withPathHidden);
}

export async function createWebhook(wanted: NewWebhook, user: User): Promise<CreatedWebhook> {
  const { username, password } = new URL(wanted.url);
  if (username || password)
    throw new Problem(422, "url must not hold a user name or password. The receiver can check the signature instead.");
  const secret = randomBytes(24).toString("hex");
  const webhook = await audited(
    async (tx) =>
      withPathHidden(await insertWebhook(tx, { ...wanted, events: uniq(wanted.events) }, secret, user.name)),
    ({ url, events }) => ({ by: user.name, action: "webhook.added", subject: url, detail: `For ${events.join(", ")}` }),
  );
  return { ...webhook, secret };
}

export async function removeWebhook(id: string, user: User): Promise<void> {
  await audited(
    async (tx) => withPathHidden(orNotFound(await deleteWebhook(tx, id), `webhook ${id}`)),
    ({ url }) => ({ by: user.name, action: "webhook.removed", subject: url, detail: "With its unsent messages" }),
  );
}

export async function testWebhook(id: string): Promise<void> {
  orNotFound(await findWebhook(id), `webhook ${id}`);
  await queueMessage(db(), [id], testMessage());
}
