import { pageOf } from "@/lib/domain/paging";
import { listOf, pageQuery } from "@/lib/domain/queries";
import { createdWebhookSchema, newWebhookSchema, webhookSchema } from "@/lib/domain/webhook";
import { route } from "@/lib/http/route";
import { createWebhook, listWebhooks } from "@/lib/services/notifications/webhooks";

export const GET = route(
  { summary: "List webhooks", role: "admin", query: pageQuery, response: listOf(webhookSchema) },
  async ({ query }) => pageOf(await listWebhooks(), query),
);

export const POST = route(
  { summary: "Add a webhook", role: "admin", body: newWebhookSchema, response: createdWebhookSchema, status: 201 },
  ({ body, user }) => createWebhook(body, user),
);
