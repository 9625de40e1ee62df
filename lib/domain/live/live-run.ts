import { z } from "zod";
import { anyOf, pageQuery } from "@/lib/domain/api/queries";
import { caseFieldsSchema, findingSchema, runSchema } from "@/lib/domain/runs/run";
import { timelineSchema } from "@/lib/domain/runs/timeline";
import { ALARM_KINDS } from "./alarm-kinds";

export const LIVE_STATES = ["running", "finished", "lost"] as const;
export type LiveState = (typeof LIVE_STATES)[number];

export const MOST_TAILS = 16;
export const TAIL_LINES = 20;

const maybe = z.number().nullable();

export const alarmSchema = z.object({ kind: z.enum(ALARM_KINDS), text: z.string().max(2000) });
export type Alarm = z.infer<typeof alarmSchema>;

export const liveStatusSchema = caseFieldsSchema.extend({
  ...runSchema.pick({ test: true, build: true, branch: true, ciUrl: true, study: true, experiment: true, bisect: true })
    .shape,
  requests: runSchema.shape.requests.describe("Of all its loads so far"),
  errors: runSchema.shape.errors.max(100),
  findings: z.array(findingSchema).max(100),
  alarms: z.array(alarmSchema).max(ALARM_KINDS.length).describe("Why the test cannot pass any more"),
  progress: z
    .object({
      load: z.number().describe("How many loads have begun"),
      requests: maybe,
      plannedRequests: maybe,
      seconds: maybe,
      plannedSeconds: maybe,
      share: maybe.describe("How much of the plan is done"),
      secondsLeft: maybe,
      quietSeconds: maybe.describe("Since a request last succeeded, while the load goes on"),
    })
    .describe("Of the latest load"),
  latest: z
    .object({
      outputThroughput: maybe,
      requestThroughput: maybe,
      ttftP50: maybe,
      e2eP50: maybe,
      e2eP99: maybe,
      waiting: maybe,
      kvUse: maybe,
    })
    .describe("The last step of each curve"),
});
export type LiveStatus = z.infer<typeof liveStatusSchema>;

const tailSchema = z.object({
  file: z.string(),
  lines: z.array(z.string()).max(TAIL_LINES),
  lastLine: z.number(),
  deleted: z.boolean(),
});
export type Tail = z.infer<typeof tailSchema>;

export const liveDetailSchema = z.object({
  timeline: timelineSchema.nullable(),
  stalledAt: maybe.describe("Seconds after the load began"),
  tails: z.array(tailSchema).max(MOST_TAILS),
});
export type LiveDetail = z.infer<typeof liveDetailSchema>;

export const liveRunSchema = liveStatusSchema
  .extend({
    id: z.string(),
    url: z.string(),
    state: z.enum(LIVE_STATES),
    runIds: z.array(z.string()).describe("The ordinary runs that it became"),
    refusal: z.string().nullable().describe("Why it became no run"),
    postedBy: z.string(),
    startedAt: z.string(),
    updatedAt: z.string(),
    silentSeconds: z.number().describe("Since its follower last reported, by the board's clock"),
  })
  .meta({ id: "LiveRun" });
export type LiveRun = z.infer<typeof liveRunSchema>;
export type StoredLiveRun = Omit<LiveRun, "url">;

export const detailedLiveRunSchema = liveRunSchema.extend(liveDetailSchema.shape);
export type DetailedLiveRun = z.infer<typeof detailedLiveRunSchema>;

export const liveQuerySchema = pageQuery.extend({ state: anyOf(LIVE_STATES).optional() });
export type LiveQuery = z.infer<typeof liveQuerySchema>;

export const lastGoodSchema = z.object({
  run: runSchema.pick({ id: true, build: true, startedAt: true }).nullable(),
  timeline: timelineSchema.nullable(),
  note: z.string().nullable().describe("Why there is none"),
});
export type LastGood = z.infer<typeof lastGoodSchema>;
