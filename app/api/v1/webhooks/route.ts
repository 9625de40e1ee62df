import { pageOf } from "@/lib/domain/api/paging";
import { listOf, pageQuery } from "@/lib/domain/api/queries";
import { createdWebhookSchema, newWebhookSchema, webhookSchema } from "@/lib/domain/webhooks/webhook";
import { route } from "@/lib/http/route";
import { createWebhook, listWebhooks } from "@/lib/services/webhooks/webhooks";

export const GET = route(
  { summary: "List webhooks", role: "admin", query: pageQuery, response: listOf(webhookSchema) },
  async ({ query }) => pageOf(await listWebhooks(), query),
);

export const POST = route(
  { summary: "Add a webhook", role: "admin", body: newWebhookSchema, response: createdWebhookSchema, status: 201 },
  ({ body, user }) => createWebhook(body, user),
);
