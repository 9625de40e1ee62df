/** How a run is laid out in its table, in both directions. */
import { isPresent, pick } from "@/lib/domain/collections";
import { type DraftRun, READ_FROM_FILES, type RunBasis } from "@/lib/domain/draft";
import { CASE_FIELDS, type Mend } from "@/lib/domain/fields";
import type { Judgement, KnownNoise, PeerNoise } from "@/lib/domain/judgement";
import { modelKey } from "@/lib/domain/names";
import type { BriefRun, CaseFields, JudgedRun, Run } from "@/lib/domain/run";
import { isSound } from "@/lib/domain/soundness";
import { testKey } from "@/lib/domain/test-name";
import { clip, storableDeep } from "@/lib/domain/text";
import type { Timeline } from "@/lib/domain/timeline";
import type { RulesInForce } from "@/lib/domain/upload";
import { sql, toJson } from "@/lib/store/db";
import type { Prisma } from "@/lib/store/generated/client";

export type StoredRun = Omit<Run, "url">;

export interface RunToWrite {
  id: string;
  caseId: string;
  draft: DraftRun;
  judged: JudgedRun;
  profileKey: string;
  /** Left out where the files were not read again. */
  timeline?: Timeline | null;
}

/** A run with all that is needed to judge it again. */
export interface RunRecord {
  id: string;
  caseId: string;
  uploadId: string;
  family: string;
  receivedAt: string;
  draft: DraftRun;
  judged: JudgedRun;
  mend: Mend;
  regressed: boolean;
  rulesInForce: RulesInForce;
  /** For a run that joined its test's last case: whether a run that names that case is still in it. */
  caseIsNamed: boolean;
  /** Changes with the run, its edits and its late uploads, and not with its judgements against history. */
  version: string;
}

type StoredBasis = RunBasis & { derivedMetrics: string[] };
type Mutable = "id" | "caseId" | "cutDown" | "excluded" | "regressed" | "judgements" | "peerNoise" | "noise";

const CHARTED =
  /^(?:(?:output|total)_throughput(?:_per_gpu)?|tokens_per_joule|(?:ttft|tpot|e2e)\.(?:mean|p50|p9[059])|user_throughput\.(?:mean|p50))$/;
const BRIEF_FIELDS = [
  ...CASE_FIELDS,
  "build",
  "commit",
  "branch",
  "image",
  "ciUrl",
  "startedAt",
  "test",
  "outcome",
  "experiment",
  "arm",
  "verdict",
  "summary",
  "accuracyThreshold",
  "gatedScore",
  "hardwareAsTyped",
  "profile",
  "env",
  "fullSize",
  "stressStage",
  "max",
  "min",
] as const;

export function isInBrief(metric: string): boolean {
  return CHARTED.test(metric);
}

function briefOf({ judged, draft }: RunToWrite): Omit<BriefRun, Mutable> {
  const { planned, ok, cancelled, errored, unsplit } = judged.requests;
  const counts = [ok, cancelled, errored, unsplit].filter(isPresent);
  return {
    ...pick(judged, BRIEF_FIELDS),
    metrics: Object.fromEntries(Object.entries(judged.metrics).filter(([key]) => isInBrief(key))),
    size: planned ?? (counts.length > 0 ? counts.reduce((sum, count) => sum + count) : null),
    hasLoad: draft.basis.load !== null,
    sweepPoint: draft.basis.part === "sweep-point",
  };
}

export function familyOf({ model, hardware, kind }: CaseFields): string {
  return JSON.stringify([model && clip(modelKey(model), 200), hardware, kind]);
}

export function caseColumns(run: CaseFields): Omit<Prisma.CaseCreateManyInput, "id" | "fields"> {
  return storableDeep({
    modelKey: run.model && modelKey(run.model),
    ...pick(run, ["hardware", "kind", "isl", "osl", "concurrency", "precision", "framework"]),
  });
}

export function derivedColumns(
  run: RunToWrite,
): Omit<Prisma.RunCreateManyInput, "id" | "uploadId" | "slot" | "receivedAt"> {
  const { judged, draft } = run;
  const searched = [
    run.id,
    ...Object.values(
      pick(judged, [
        "model",
        "hardware",
        "hardwareAsTyped",
        "framework",
        "precision",
        "topology",
        "variant",
        "build",
        "commit",
        "branch",
        "image",
        "test",
        "experiment",
      ]),
    ),
    ...Object.entries(judged.labels).map(([key, value]) => `${key}=${value}`),
    isSound(judged) ? null : judged.summary,
    judged.findings[0]?.message,
  ];
  const basis: StoredBasis = {
    ...draft.basis,
    derivedMetrics: Object.keys(judged.metrics).filter((key) => judged.metrics[key] !== draft.measured[key]),
  };
  return {
    caseId: run.caseId,
    profileKey: run.profileKey,
    startedAt: judged.startedAt,
    ...caseColumns(judged),
    ...storableDeep({
      ...pick(judged, ["build", "branch", "experiment", "verdict"]),
      testKey: judged.test && testKey(judged.test),
      search: clip(searched.filter(isPresent).join(" ").toLowerCase(), 4000),
      family: familyOf(judged),
    }),
    namesCase: draft.basis.load === "described",
    scored: judged.scores.length > 0 && !judged.scoresShared,
    brief: toJson(briefOf(run)),
    detail: toJson(judged),
    basis: toJson(basis),
    stale: true,
  };
}

export const BRIEF_COLUMNS = sql`id, "caseId", brief, "cutDown", excluded, regressed`;

export interface BriefRow extends Pick<BriefRun, "id" | "caseId" | "cutDown" | "excluded" | "regressed"> {
  brief: Omit<BriefRun, Mutable>;
  judgements?: Judgement[];
  peerNoise?: PeerNoise | null;
  noise?: KnownNoise | null;
}

/** It fills in the row's own `brief`, since a copy would cost as much as parsing it did. */
export function toBrief(row: BriefRow): BriefRun {
  const { id, caseId, cutDown, excluded, regressed, judgements, peerNoise, noise } = row;
  return Object.assign(row.brief, {
    id,
    caseId,
    cutDown,
    excluded,
    regressed,
    judgements: judgements ?? [],
    peerNoise: peerNoise ?? null,
    noise: noise ?? undefined,
  });
}

export const FULL_COLUMNS = sql`id, "caseId", "receivedAt", detail, judgements, "cutDown", excluded`;

export interface FullRow extends Pick<Run, "id" | "caseId" | "cutDown" | "excluded" | "judgements"> {
  receivedAt: Date;
  detail: JudgedRun;
}

/** The first release stored no limits on metrics. */
const toJudged = (detail: JudgedRun): JudgedRun => ({ ...detail, max: detail.max ?? {}, min: detail.min ?? {} });

export function toRun({ id, caseId, detail, receivedAt, judgements, cutDown, excluded }: FullRow): StoredRun {
  return {
    id,
    caseId,
    ...toJudged(detail),
    receivedAt: receivedAt.toISOString(),
    regressions: judgements.filter(({ status }) => status === "regressed"),
    judgements,
    cutDown,
    excluded,
  };
}

export const VERSION = sql`
  md5(concat(detail, basis, mend, excluded, (SELECT count(*) FROM "Upload" WHERE "lateFor" = "Run".id))) AS version`;

export const RECORD_COLUMNS = sql`
  id, "caseId", "uploadId", family, slot, "receivedAt", detail, basis, mend, regressed, ${VERSION},
  (SELECT limits FROM "Upload" WHERE id = "Run"."uploadId") AS "rulesInForce",
  CASE WHEN basis -> 'inherited' IS NULL THEN FALSE
    ELSE EXISTS (SELECT FROM "Run" other WHERE other."caseId" = "Run"."caseId" AND other."namesCase" OFFSET 0) END AS "caseIsNamed"`;

export interface RecordRow extends Omit<RunRecord, "receivedAt" | "draft" | "judged"> {
  slot: string;
  receivedAt: Date;
  detail: JudgedRun;
  basis: StoredBasis;
}

export function toRecord({
  detail,
  basis: { derivedMetrics, ...basis },
  slot,
  receivedAt,
  ...columns
}: RecordRow): RunRecord {
  const measured = Object.fromEntries(Object.entries(detail.metrics).filter(([key]) => !derivedMetrics.includes(key)));
  return {
    ...columns,
    receivedAt: receivedAt.toISOString(),
    judged: toJudged(detail),
    draft: { slot, basis, measured, ...pick(detail, READ_FROM_FILES) },
  };
}
