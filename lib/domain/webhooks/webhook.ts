import { z } from "zod";
import { reasonSchema } from "@/lib/domain/explanation/explanation";
import { alarmSchema } from "@/lib/domain/live/live-run";
import { judgementSchema } from "@/lib/domain/regressions/judgement";
import { runRefSchema } from "@/lib/domain/regressions/trends";
import { webLink } from "@/lib/domain/runs/fields";
import { runSchema } from "@/lib/domain/runs/run";

const WEBHOOK_FORMATS = ["json", "slack"] as const;
const WEBHOOK_EVENTS = ["failure", "regression", "sign-off"] as const;
export type WebhookFormat = (typeof WEBHOOK_FORMATS)[number];
export type WebhookEvent = (typeof WEBHOOK_EVENTS)[number];

const format = z.enum(WEBHOOK_FORMATS, "must be json or slack");
const events = z.array(z.enum(WEBHOOK_EVENTS, `must be one of ${WEBHOOK_EVENTS.join(", ")}`), "must be a list");

export const newWebhookSchema = z.strictObject({
  url: webLink,
  format: format.default("json"),
  events: events
    .min(1, "must name at least one event")
    .default([...WEBHOOK_EVENTS])
    .describe("failure is a failed or invalid run"),
});
export type NewWebhook = z.infer<typeof newWebhookSchema>;

const deliverySchema = z.object({
  at: z.string(),
  state: z.enum(["delivered", "waiting", "given-up"]),
  attempts: z.number(),
  error: z.string().nullable(),
});
export type DeliveryState = z.infer<typeof deliverySchema>;

export const webhookSchema = z.object({
  id: z.string(),
  url: z.string().describe("With most of its path hidden, since a Slack address is itself a secret"),
  format,
  events,
  createdBy: z.string(),
  createdAt: z.string(),
  lastDelivery: deliverySchema.nullable(),
});
export type Webhook = z.infer<typeof webhookSchema>;

export const createdWebhookSchema = webhookSchema.extend({
  secret: z.string().describe("Shown once. It is the key of the HMAC in X-Stressboard-Signature."),
});
export type CreatedWebhook = z.infer<typeof createdWebhookSchema>;

const announcedRunSchema = runSchema
  .pick({ id: true, url: true, model: true, hardware: true, test: true, verdict: true, summary: true })
  .extend({
    label: z.string(),
    regressions: z.array(judgementSchema).describe("Those that are new. On main, those that this run confirmed"),
    firstBad: runRefSchema.nullable().describe("Where a confirmed regression began"),
    explanation: reasonSchema.nullable().describe("Why it got slower"),
  });
export type AnnouncedRun = z.infer<typeof announcedRunSchema>;

const signOffNewsSchema = z.object({
  id: z.string(),
  build: z.string(),
  decision: z.string(),
  verdict: z.string(),
  by: z.string(),
  comment: z.string().nullish(),
});
export type SignOffNews = z.infer<typeof signOffNewsSchema>;

const headline = { text: z.string(), url: z.string() };

/** What a plain JSON webhook receives. */
export const messageSchema = z.discriminatedUnion("event", [
  z.object({
    event: z.literal("build"),
    ...headline,
    build: z.string().nullable(),
    counts: z.object({ failed: z.number(), invalid: z.number(), regressed: z.number() }),
    runs: z.array(announcedRunSchema).describe("The worst first, and 100 at most"),
  }),
  z.object({ event: z.literal("sign-off"), ...headline, signOff: signOffNewsSchema }),
  z.object({
    event: z.literal("live-run"),
    ...headline,
    liveRun: z.object({
      id: z.string(),
      label: z.string(),
      build: z.string().nullable(),
      alarms: z.array(alarmSchema),
    }),
  }),
  z.object({ event: z.literal("test"), ...headline }),
]);
export type Message = z.infer<typeof messageSchema>;
