import { pick, uniq, uniqBy } from "es-toolkit";
import { diagnose, startupSeconds } from "@/lib/analysis/failures/diagnose";
import type { NamedLog } from "@/lib/analysis/failures/events";
import { judgeLiveness } from "@/lib/analysis/gates/liveness/liveness";
import { measuredLengths } from "@/lib/analysis/ingest/measured-lengths";
import { summariseLatencies } from "@/lib/analysis/latencies/summarise";
import { buildTimeline } from "@/lib/analysis/runs/timeline/timeline";
import { serverEvidence } from "@/lib/analysis/server-metrics/server-metrics";
import type { DraftRun } from "@/lib/domain/ingest/draft";
import type { Evidence, ScoreSet } from "@/lib/domain/ingest/evidence";
import type { RequestLatencies } from "@/lib/domain/latencies/latencies";
import { type Fields, mergeFields } from "@/lib/domain/runs/fields";
import { modelKey } from "@/lib/domain/runs/names";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import type { Marathon } from "@/lib/domain/runs/run";
import { parseTestId } from "@/lib/domain/runs/test-id";
import type { Timeline } from "@/lib/domain/runs/timeline";
import type { ServerMetrics } from "@/lib/domain/server-metrics/server-metrics";
import { isPresent, known } from "@/lib/util/collections";
import { baseName, isWithin } from "@/lib/util/paths";
import type { FollowedLoad } from "./follow-load";
import { joinConfigs } from "./join-configs";
import type { JoinedLoad } from "./join-loads";
import { joinScores, type SourcedScores } from "./join-scores";
import { loadWarnings } from "./load-warnings";
import { type LoadTally, loadsSeenBy } from "./loads-seen";
import { lostResult } from "./lost-results";
import { givenFields, type Point, startsLoad } from "./point";
import { sourceOf } from "./run-source";

export interface Drafted {
  draft: DraftRun;
  timeline: Timeline | null;
  serverMetrics: ServerMetrics | null;
  latencies: RequestLatencies | null;
}

type Told = { path: string; evidence: Evidence };

/** The run's files, and its own test's captured output as if that were a file. */
function evidenceOf(point: Point): Told[] {
  // CI may store one log with the results and again by itself. Workers' logs can be alike, and are not copies.
  const distinct = uniqBy(point.files, (file) =>
    file.evidence.log && !file.evidence.log.role ? `${baseName(file.name)} ${file.sha256}` : file,
  );
  const files = point.line ? [] : distinct.map(({ name, evidence }) => ({ path: name, evidence }));
  return point.test?.captured ? [...files, { path: point.test.path, evidence: point.test.captured }] : files;
}

function scoreSetsOf(point: Point, told: Told[]): SourcedScores[] {
  const own = (scores: ScoreSet["scores"] | undefined): ScoreSet[] =>
    scores?.length ? [{ source: "manifest", fields: {}, scores }] : [];
  const sets = told.flatMap(({ path, evidence }) =>
    [...(point.standsApart ? [] : own(evidence.manifest?.scores)), ...(evidence.scoreSets ?? [])].map((set) => ({
      ...set,
      path,
    })),
  );
  const ofModel = sets.filter(
    ({ fields }) => !point.onlyModel || !fields.model || modelKey(fields.model) === point.onlyModel,
  );
  return [...own(point.line?.scores).map((set) => ({ ...set, path: "" })), ...ofModel];
}

function foundFields(
  point: Point,
  told: Told[],
  load: JoinedLoad,
  sets: SourcedScores[],
  logs: NamedLog[],
): { found: Fields; warnings: string[] } {
  const configs = joinConfigs(told.flatMap(({ path, evidence: { config } }) => (config ? [{ path, config }] : [])));
  const versions = Object.fromEntries(
    logs.flatMap(({ version, source }) => (version && source !== "client" ? [[version.server, version.version]] : [])),
  );
  const zoneless =
    load.localStart ??
    (point.loads.length > 0 || sets.every((set) => !set.fields.startedAt) ? point.test?.localStart : undefined);
  const trial = told.map(({ evidence }) => evidence.trial).find(isPresent);
  const found = mergeFields(
    known({ test: point.test?.test, outcome: point.test?.outcome }),
    trial?.fields ?? {},
    load.fields,
    configs.fields,
    plausibleFields({
      hardware: told.map(({ evidence }) => evidence.telemetry?.gpuName).find(isPresent),
      startedAt: zoneless && new Date(zoneless).toISOString(),
    }),
    ...sets.map((set) => set.fields),
    Object.keys(versions).length > 0 ? { env: versions } : {},
  );
  return { found, warnings: configs.warnings };
}

function marathonOf(point: Point, told: Told[], test: string | undefined): Marathon | null {
  const printed = told.map(({ evidence }) => evidence.marathon).find(isPresent);
  if (!printed && parseTestId(test).workflow !== "marathon") return null;
  const failure =
    point.test && point.test.outcome !== "skipped"
      ? /(?:Harness tripped fail-fast: )?(.+)/.exec(point.test.message?.replace(/^AssertionError: /, "") ?? "")?.[1]
      : undefined;
  const attached = printed?.attached || /attach/.test(test ?? "");
  return {
    mode: null,
    plannedSeconds: null,
    probeIntervalSeconds: null,
    ...printed,
    attached,
    firstFailure: printed?.firstFailure ?? failure ?? null,
  };
}

/** A load was begun here and left nothing. A clean server log beside it must not make that a pass. */
function diedBeforeItsResults(point: Point, given: Fields): boolean {
  if (point.loads.length > 0 || point.standsApart) return false;
  const unexplained = point.lostLoadPoint === true && !point.test && !given.outcome;
  return unexplained || point.files.some((file) => startsLoad(file) && isWithin(file.name, point.folder));
}

/** Joins everything that belongs to one run. `sharing` are the loads that its logs cover. */
export function draftRun(point: Point, posted: Fields, own: FollowedLoad, sharing: LoadTally): Drafted {
  const { load, course, missing } = own;
  const told = evidenceOf(point);
  const given = givenFields(point, posted);
  const sets = scoreSetsOf(point, told);
  const logs = told.flatMap(({ path, evidence }): NamedLog[] =>
    evidence.log ? [{ ...evidence.log, file: path }] : [],
  );
  const { found, warnings } = foundFields(point, told, load, sets, logs);
  const findings = diagnose(logs, loadsSeenBy(logs, own, sharing, sets.length > 0));
  const has = {
    load: point.loads.length > 0,
    scores: sets.length > 0,
    outcome: Boolean(given.outcome ?? found.outcome),
  };
  const server = serverEvidence(point, { load, course }, logs);
  const { gate, stall } = judgeLiveness({
    load,
    course,
    logs,
    medianQueue: server.medianQueue,
    scored: has.scores,
    hasOutcome: has.outcome,
  });
  const { timeline, observations } = buildTimeline({
    records: load.records,
    localStart: load.localStart,
    missing: missing ?? 0,
    logs,
    findings,
    server: server.courses,
    cancels: load.cancels,
    wedge: gate && stall ? { kind: "stall", text: `${gate.reason}.`, ...stall } : null,
  });
  const trial = told.map(({ evidence }) => evidence.trial).find(isPresent);
  const startup = told.map(({ evidence }) => evidence.startupSeconds).find(isPresent) ?? startupSeconds(logs);
  const described =
    point.loads.some(({ source }) => source !== "records" && source !== "harness") &&
    (Object.keys(load.metrics).length > 0 || load.fields.concurrency !== undefined);
  const loadTool = point.loads.find(({ tool }) => tool !== "manifest" && tool !== "harness")?.tool;
  const draft: DraftRun = {
    slot: point.slot,
    inputs: {
      given,
      found,
      ...sourceOf(
        point,
        told.map(({ evidence }) => evidence),
      ),
      loadTool,
      measuredLengths: loadTool ? measuredLengths(load.metrics, load.counts?.ok) : undefined,
      load: point.loads.length === 0 ? null : described ? "described" : "bare",
      part: point.part ?? null,
      ...pick(load, ["counts", "cancels", "disagreement"]),
      // A second count settles it: a load that is stopped by the clock can leave requests in flight.
      unrecorded:
        point.loads.filter(({ counts }) => counts).length > 1 || course.cutOff === load.unrecorded
          ? undefined
          : load.unrecorded,
      liveness: gate,
      unanswered: course.cutOff || undefined,
      ...pick(load, ["drawsShorterLengths", "forcedOutputTokens"]),
      lostResult: point.line || point.standsApart ? null : lostResult(point.files, has),
      scoredModels: uniq(sets.flatMap(({ fields }) => fields.model ?? [])),
      aborted: load.aborted || diedBeforeItsResults(point, given),
      powerGpus: load.power?.gpus ?? null,
      invalidTrial: trial?.invalid ? (trial.reason ?? "it gave no reason") : null,
      warnings: uniq([
        ...warnings,
        ...loadWarnings(load, course, given),
        ...told.flatMap(({ path, evidence }) =>
          evidence.manifest ? [] : (evidence.warnings ?? []).map((text) => `${path}: ${text}`),
        ),
      ]),
    },
    measured: { ...(startup === null ? {} : { startup_time: startup }), ...server.metrics, ...load.metrics },
    errors: load.errors,
    scores: joinScores(sets, point.folder),
    scoresShared: false,
    findings,
    logs: logs.map((log) => pick(log, ["file", "source", "role", "worker", "state", "lines", "answered", "refused"])),
    harnessHits: logs
      .flatMap(({ file, source, harnessHits }) =>
        source === "client" ? [] : harnessHits.map((hit) => ({ ...hit, file })),
      )
      .slice(0, 60),
    observations: [...observations, ...server.observations],
    marathon: marathonOf(point, told, given.test ?? found.test),
    outcomeMessage: point.test?.message ?? (trial?.invalid ? null : trial?.reason) ?? null,
    testSeconds: point.test?.seconds ?? null,
    artifacts: point.files.map(({ evidence, isWarmUp: _isWarmUp, ...artifact }) => ({
      ...artifact,
      error: evidence.damage ?? null,
    })),
    ...known({ sharedFiles: point.sharedFiles }),
  };
  const latencies = load.measures ? summariseLatencies(load.measures, load.recordsPath ?? null, load.metrics) : null;
  return { draft, serverMetrics: server.stored, timeline, latencies };
}
