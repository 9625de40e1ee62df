/** How a run is laid out in its table, in both directions. */

import { omitBy, pick } from "es-toolkit";
import { sql } from "kysely";
import type { DraftRun } from "@/lib/domain/ingest/draft";
import type { RulesInForce } from "@/lib/domain/ingest/upload";
import type { RequestLatencies } from "@/lib/domain/latencies/latencies";
import { type BranchSettings, roleOfBranch } from "@/lib/domain/runs/branches";
import { countsFor } from "@/lib/domain/runs/counting";
import { CASE_FIELDS, type CaseField, type RunEdits } from "@/lib/domain/runs/fields";
import { modelKey } from "@/lib/domain/runs/names";
import type { CaseFields, JudgedRun, Run, RunSummary } from "@/lib/domain/runs/run";
import { testKey } from "@/lib/domain/runs/test-name";
import type { Timeline } from "@/lib/domain/runs/timeline";
import type { ServerMetrics } from "@/lib/domain/server-metrics/server-metrics";
import { type Db, toJson } from "@/lib/store/db";
import { type Query, query, rowsOf } from "@/lib/store/query";
import type { StoredSummary, Tables } from "@/lib/store/tables";
import { isPresent } from "@/lib/util/collections";
import { clip, storableDeep } from "@/lib/util/text";
import { readingsColumn } from "./readings";

export type StoredRun = Omit<Run, "url">;

export interface RunToWrite {
  id: string;
  caseId: string;
  draft: DraftRun;
  judged: JudgedRun;
  profileKey: string;
  /** See `SettledFields`. */
  inferred: CaseField[];
  /** Left out where the files were not read again. */
  timeline?: Timeline | null;
  serverMetrics?: ServerMetrics | null;
  latencies?: RequestLatencies | null;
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
  edits: RunEdits;
  excluded: string | null;
  regressed: boolean;
  rulesInForce: RulesInForce;
  /** For a run that joined its test's last case: whether a run that names that case is still in it. */
  caseIsNamed: boolean;
  /** Changes with the run, its edits and its late uploads, and not with its judgements against history. */
  version: string;
}

const CHARTED =
  /^(?:(?:output|total)_throughput(?:_per_gpu)?|tokens_per_joule|(?:ttft|tpot|e2e)\.(?:mean|p50|p9[059])|user_throughput\.(?:mean|p50))$/;
export const SUMMARY_FIELDS = [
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
  "study",
  "bisect",
  "source",
  "loadTool",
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

export function isInSummary(metric: string): boolean {
  return CHARTED.test(metric);
}

function summaryOf({ judged, draft }: RunToWrite): StoredSummary {
  const { planned, ok, cancelled, errored, unsplit } = judged.requests;
  const counts = [ok, cancelled, errored, unsplit].filter(isPresent);
  return {
    ...pick(judged, SUMMARY_FIELDS),
    metrics: Object.fromEntries(Object.entries(judged.metrics).filter(([key]) => isInSummary(key))),
    size: planned ?? (counts.length > 0 ? counts.reduce((sum, count) => sum + count) : null),
    hasLoad: draft.inputs.load !== null,
    sweepPoint: draft.inputs.part === "sweep-point",
  };
}

export function familyOf({ model, hardware, kind }: CaseFields): string {
  return JSON.stringify([model && clip(modelKey(model), 200), hardware, kind]);
}

const CASE_COLUMNS = ["hardware", "kind", "isl", "osl", "concurrency", "precision", "framework"] as const;

export function caseColumns(run: CaseFields): Pick<Tables["Case"], "modelKey" | (typeof CASE_COLUMNS)[number]> {
  return storableDeep({
    modelKey: run.model && modelKey(run.model),
    ...pick(run, CASE_COLUMNS),
  });
}

export function derivedColumns(run: RunToWrite, branches: BranchSettings) {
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
        "study",
      ]),
    ),
    ...Object.entries(judged.labels).map(([key, value]) => `${key}=${value}`),
    countsFor("numbers", judged) ? null : judged.summary,
    ...judged.findings.map(({ message }) => message),
    ...judged.errors.map(({ example }) => example),
  ];
  const basis: Tables["Run"]["basis"] = {
    ...draft.inputs,
    derivedMetrics: Object.keys(judged.metrics).filter((key) => judged.metrics[key] !== draft.measured[key]),
  };
  const brief = storableDeep(summaryOf(run));
  return {
    caseId: run.caseId,
    profileKey: run.profileKey,
    startedAt: judged.startedAt,
    ...caseColumns(judged),
    ...storableDeep({
      ...pick(judged, ["build", "branch", "experiment", "study", "bisect", "verdict"]),
      testKey: judged.test && testKey(judged.test),
      search: clip(searched.filter(isPresent).join(" ").toLowerCase(), 4000),
      family: familyOf(judged),
    }),
    branchRole: roleOfBranch(judged.branch, branches),
    namesCase: draft.inputs.load === "described",
    scored: judged.scores.length > 0,
    brief: toJson(brief),
    readings: readingsColumn(brief),
    detail: toJson(judged),
    basis: toJson(basis),
    stale: true,
  };
}

export const SUMMARY_COLUMNS = [
  "id",
  "caseId",
  "brief",
  "cutDown",
  "excluded",
  "regressed",
  "branchRole",
  "position",
  "judgedWith",
] as const;
export type SummaryRow = Pick<Tables["Run"], (typeof SUMMARY_COLUMNS)[number]> & {
  [Column in "judgements" | "peerNoise" | "noise"]?: Tables["Run"][Column] | null;
};

/** The start of a query for runs' summaries. */
export const summaries = query.selectFrom("Run").select(SUMMARY_COLUMNS);

/** Only a regressed run's judgements are read, since they are most of a row. */
export const JUDGEMENTS_IF_REGRESSED = sql<
  Tables["Run"]["judgements"] | null
>`CASE WHEN regressed THEN judgements END`.as("judgements");

export const summariesWithRegressions = summaries.select(JUDGEMENTS_IF_REGRESSED);

/** It fills in the row's own `brief`, since a copy would cost as much as parsing it did. */
export function toSummary(row: SummaryRow): RunSummary {
  const { id, caseId, cutDown, excluded, regressed, branchRole, position, judgements, peerNoise, noise } = row;
  const judged = {
    judgements: judgements ?? [],
    peerNoise: peerNoise ?? null,
    noise: noise ?? undefined,
    judgedWith: row.judgedWith ?? undefined,
  };
  const { study = null, bisect = null, source = null, loadTool = null } = row.brief;
  return Object.assign(
    row.brief,
    { study, bisect, source, loadTool },
    { id, caseId, cutDown, excluded, regressed, branchRole, position },
    judged,
  );
}

export async function summariesOf(built: Query<SummaryRow>, tx?: Db): Promise<RunSummary[]> {
  return (await rowsOf(built, tx)).map(toSummary);
}

export const FULL_COLUMNS = ["id", "caseId", "receivedAt", "detail", "judgements", "cutDown", "excluded"] as const;
export type FullRow = Pick<Tables["Run"], (typeof FULL_COLUMNS)[number]>;

/** The first release stored none of these. */
const ADDED_SINCE = { study: null, source: null, pathPattern: null, loadTool: null, lengthsMeasured: false };
const NOT_BISECTED = { bisect: null, commitsSinceGood: null, commitsToBad: null };

/** It fills in the stored `detail` itself, since a copy would cost as much as parsing it did. */
export function toJudged(detail: JudgedRun): JudgedRun {
  const absent = { max: {}, min: {}, pathParts: {}, incomplete: null, ...ADDED_SINCE, ...NOT_BISECTED };
  return Object.assign(
    detail,
    omitBy(absent, (_value, key) => key in detail),
  );
}

export function toRun({ id, caseId, detail, receivedAt, judgements, cutDown, excluded }: FullRow): StoredRun {
  const regressions = judgements.filter(({ status }) => status === "regressed");
  const stored = { id, caseId, receivedAt: receivedAt.toISOString(), regressions, judgements, cutDown, excluded };
  return Object.assign(toJudged(detail), stored);
}
