import { z } from "zod";
import { GATE_NAMES } from "@/lib/domain/gates/gate-names";
import { foundTableSchema } from "@/lib/domain/ingest/table";
import { type JudgedWith, judgementSchema, type KnownNoise, type PeerNoise } from "@/lib/domain/regressions/judgement";
import type { BranchRole } from "./branches";
import { caseShape, gateShape, limitShape, mapShape, nullable, provenanceShape } from "./fields";
import { VERDICTS } from "./verdicts";

export type Verdict = (typeof VERDICTS)[number];
export const verdictSchema = z.enum(VERDICTS);

const maybeNumber = z.number().nullable();
const maybeText = z.string().nullable();

const requestsSchema = z.object({
  planned: maybeNumber,
  ok: maybeNumber,
  cancelled: maybeNumber,
  errored: maybeNumber,
  missing: maybeNumber,
  unsplit: z.number().optional().describe("Requests that failed or were cancelled, where the source cannot tell which"),
  unanswered: z.number().optional().describe("Requests still in flight when a timed load stopped waiting for them"),
});
export type Requests = z.infer<typeof requestsSchema>;

const errorGroupSchema = z.object({
  code: maybeNumber,
  type: z.string(),
  example: z.string(),
  count: z.number(),
  firstAt: maybeNumber.describe("Seconds after the load began"),
});
export type ErrorGroup = z.infer<typeof errorGroupSchema>;

export const scoreSchema = z.object({
  task: z.string(),
  filter: maybeText,
  metric: z.string(),
  value: maybeNumber,
  stderr: maybeNumber,
  samples: maybeNumber,
  phase: z.enum(["before", "after"]).optional(),
  limit: z.number().optional().describe("lm-eval's limit, where it left samples out"),
  fullSamples: z.number().optional(),
  shots: z.number().optional(),
  lowerIsBetter: z.boolean().optional(),
  group: z.string().optional().describe("The group that this task is a member of"),
});
export type Score = z.infer<typeof scoreSchema>;

export const findingSchema = z.object({
  severity: z.enum(["fatal", "error", "warning"]),
  role: z.enum(["cause", "symptom"]),
  signature: z.string(),
  message: z.string(),
  file: z.string(),
  line: z.number(),
  count: z.number(),
  worker: maybeText,
  rank: maybeNumber,
  time: maybeText.describe("As the log prints it, in the server's own zone"),
  traceback: maybeText,
  alsoIn: z.array(z.string()).describe("Other logs with the same finding"),
});
export type Finding = z.infer<typeof findingSchema>;

const gateSchema = z.object({
  name: z.enum(GATE_NAMES),
  status: z.enum(["pass", "fail", "unknown"]),
  value: maybeNumber,
  limit: maybeNumber,
  reason: z.string(),
});
export type Gate = z.infer<typeof gateSchema>;

const artifactSchema = z.object({
  name: z.string(),
  format: maybeText,
  bytes: z.number(),
  sha256: z.string(),
  error: maybeText,
  droppedAt: z.string().optional().describe("When retention dropped the file. Given only by GET /runs/{id}"),
});
export type Artifact = z.infer<typeof artifactSchema>;

export const LOG_ROLES = ["context", "generation", "proxy"] as const;
const logSummarySchema = z.object({
  file: z.string(),
  source: z.enum(["server", "captured", "client", "other"]),
  role: z.enum(LOG_ROLES).nullable(),
  worker: maybeText,
  state: z.enum(["read", "empty", "unreadable"]),
  lines: z.number(),
  answered: z.number().describe("Inference requests logged with status 200"),
  refused: z.number().describe("Inference requests logged with a 5xx status"),
});
export type LogSummary = z.infer<typeof logSummarySchema>;

const harnessHitSchema = z.object({
  list: z.enum(["disaggregated", "marathon", "perf-sanity"]),
  match: z.string(),
  file: z.string(),
  line: z.number(),
});
export type HarnessHit = z.infer<typeof harnessHitSchema>;

const marathonSchema = z.object({
  mode: maybeText,
  attached: z.boolean(),
  plannedSeconds: maybeNumber,
  probeIntervalSeconds: maybeNumber,
  firstFailure: maybeText,
});
export type Marathon = z.infer<typeof marathonSchema>;

const observationSchema = z.object({
  kind: z.enum(["stall", "errors", "latency-drift", "kv-drift", "unlike-worker"]),
  text: z.string(),
  from: z.number().describe("Seconds after the load began"),
  to: maybeNumber,
});
export type Observation = z.infer<typeof observationSchema>;

export const caseFieldsSchema = z.object({ ...nullable(caseShape), kind: caseShape.kind });
export type CaseFields = z.infer<typeof caseFieldsSchema>;

/** What a run's own files and fields decide. It needs no history. */
const judgedRunSchema = caseFieldsSchema.extend({
  ...nullable(provenanceShape),
  ...nullable(gateShape),
  ...mapShape,
  ...limitShape,
  branch: provenanceShape.branch,
  startedAt: z.string(),
  hardwareAsTyped: maybeText,
  source: maybeText.describe("The path, within its upload, of its folder or result file"),
  pathParts: z
    .record(z.string(), z.string())
    .describe("By number, each part of that path, less what names a field or a repeat"),
  loadTool: maybeText.describe("The tool that sent the load"),
  lengthsMeasured: z.boolean().describe("Whether isl and osl are rounded means, since none were configured"),
  metrics: z.record(z.string(), z.number()),
  requests: requestsSchema,
  errors: z.array(errorGroupSchema),
  scores: z.array(scoreSchema),
  gatedScore: scoreSchema.nullable(),
  scoresShared: z.boolean().describe("Whether another run of the same sweep stands for these scores in charts"),
  findings: z.array(findingSchema),
  logs: z.array(logSummarySchema),
  harnessHits: z.array(harnessHitSchema).describe("What the test harness's own log scans would match"),
  observations: z.array(observationSchema),
  marathon: marathonSchema.nullable(),
  outcomeMessage: maybeText,
  testSeconds: maybeNumber,
  stressStage: z
    .boolean()
    .describe("The stage of a single-server stress test, which picks its concurrency anew each time"),
  fullSize: z
    .object({ requests: maybeNumber, samples: maybeNumber })
    .describe("The test's registered sizes at the time"),
  gates: z.array(gateSchema),
  verdict: verdictSchema,
  summary: z.string().describe("The verdict's main reason"),
  artifacts: z.array(artifactSchema),
  sharedFiles: z
    .array(z.object({ folder: z.string(), count: z.number() }))
    .optional()
    .describe("Attachments that it shares with many runs, and that only GET /runs/{id} has among its `artifacts`"),
  warnings: z.array(z.string()),
});
export type JudgedRun = z.infer<typeof judgedRunSchema>;

export const runSchema = judgedRunSchema
  .extend({
    id: z.string(),
    url: z.string(),
    caseId: z.string(),
    receivedAt: z.string(),
    regressions: z.array(judgementSchema),
    judgements: z.array(judgementSchema).describe("Every headline metric against its history"),
    cutDown: maybeText.describe("Why this run does not stand in for a full one"),
    excluded: maybeText.describe("Why a reviewer took this run out of references and comparisons"),
  })
  .meta({ id: "Run" });
export type Run = z.infer<typeof runSchema>;

const postedFileSchema = z.object({ name: z.string(), format: maybeText, error: maybeText });
export type PostedFile = z.infer<typeof postedFileSchema>;

export const postAnswerSchema = z.object({
  runs: z.array(runSchema),
  files: z.array(postedFileSchema),
  warnings: z.array(z.string()),
});

export const previewSchema = postAnswerSchema.extend({
  runs: z.array(judgedRunSchema),
  tables: z.array(foundTableSchema),
});
export type Preview = z.infer<typeof previewSchema>;

/** A run as lists and charts need it. */
export const runRowSchema = runSchema
  .pick({
    id: true,
    caseId: true,
    build: true,
    commit: true,
    branch: true,
    image: true,
    startedAt: true,
    test: true,
    outcome: true,
    experiment: true,
    arm: true,
    study: true,
    bisect: true,
    source: true,
    loadTool: true,
    verdict: true,
    summary: true,
    cutDown: true,
    excluded: true,
    accuracyThreshold: true,
    gatedScore: true,
  })
  .extend({ ...caseFieldsSchema.shape, regressed: z.boolean(), metrics: runSchema.shape.metrics })
  .meta({ id: "RunRow" });
export type RunRow = z.infer<typeof runRowSchema>;

/** A run as histories and comparisons need it. It has the charted metrics only. */
export interface RunSummary
  extends RunRow,
    Pick<Run, "ciUrl" | "hardwareAsTyped" | "profile" | "env" | "fullSize" | "stressStage" | "judgements">,
    // The first release stored no limits on metrics.
    Partial<Pick<Run, "max" | "min">> {
  /** Requests planned, or else recorded. */
  size: number | null;
  branchRole: BranchRole;
  /** See `positionOf`. */
  position: string;
  hasLoad: boolean;
  sweepPoint: boolean;
  peerNoise: PeerNoise | null;
  noise?: KnownNoise;
  judgedWith?: JudgedWith;
}
