/** Judges a test as it stands, again and again, by the rules of a finished run. */

import { maxBy, pick, sumBy } from "es-toolkit";
import { diagnose } from "@/lib/analysis/failures/diagnose";
import type { NamedLog } from "@/lib/analysis/failures/events";
import { judgeLiveness } from "@/lib/analysis/gates/liveness/liveness";
import { loadCourse } from "@/lib/analysis/gates/liveness/load-course";
import type { FollowedLoad } from "@/lib/analysis/ingest/assembly/follow-load";
import { joinLoads } from "@/lib/analysis/ingest/assembly/join-loads";
import { loadsSeenBy, tallyOf } from "@/lib/analysis/ingest/assembly/loads-seen";
import { emptyPoint } from "@/lib/analysis/ingest/assembly/point";
import { buildTimeline } from "@/lib/analysis/runs/timeline/timeline";
import { serverEvidence } from "@/lib/analysis/server-metrics/server-metrics";
import type { Load, LoggedPhase, ReadFile } from "@/lib/domain/ingest/evidence";
import { ALARM_KINDS } from "@/lib/domain/live/alarm-kinds";
import type { LiveDetail, LiveStatus } from "@/lib/domain/live/live-run";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import type { Finding, JudgedRun } from "@/lib/domain/runs/run";
import { folderOf, joinPath } from "@/lib/util/paths";
import { Durations, errorsAlarm, fatalAlarm, watchedIn } from "./alarms";
import { type Done, latestOf, progressOf } from "./progress";
import type { RunningLoad } from "./running-load";

export interface Seen {
  files: ReadFile[];
  /** Names of the files that an earlier test left, and that this one has not touched. They raise no alarm. */
  leftOver: Set<string>;
  loads: RunningLoad[];
  /** The labels, plan and limits of the latest load, as a post would settle them. */
  run: JudgedRun;
  /** What the test's command line says of its load. */
  timing: Load["timing"];
  clock: number;
}

export type Watched = { status: LiveStatus } & Omit<LiveDetail, "tails">;

const MOST_FINDINGS = 12;
const LABELS = [...CASE_FIELDS, "test", "build", "branch", "ciUrl", "study", "experiment", "bisect"] as const;

export const latestLoad = (loads: RunningLoad[]): RunningLoad | undefined => maxBy(loads, ({ from }) => from);

/** Before the first record, any load tool's log tells of the load that is about to begin. */
function phaseOf(load: RunningLoad | undefined, files: ReadFile[]): LoggedPhase | undefined {
  const own = files.filter(({ name }) => !load || folderOf(name) === joinPath(folderOf(load.path), "logs"));
  return own.flatMap(({ evidence }) => evidence.phases ?? []).at(-1);
}

const hasSummary = ({ path }: RunningLoad, files: ReadFile[]): boolean =>
  files.some(
    ({ name, evidence }) =>
      folderOf(name) === folderOf(path) && evidence.loads?.some(({ source }) => source === "summary"),
  );

function withoutLoad(): Omit<FollowedLoad, "missing"> {
  const load = joinLoads([], undefined);
  return { load, course: loadCourse(load, undefined, null) };
}

const logsOf = (files: ReadFile[]): NamedLog[] =>
  files.flatMap(({ name, evidence }) => (evidence.log ? [{ ...evidence.log, file: name }] : []));

/** Only the first keeps its traceback, since these are sent every few seconds. */
const shortened = (findings: Finding[]): Finding[] =>
  findings.slice(0, MOST_FINDINGS).map((each, at) => (at === 0 ? each : { ...each, traceback: null }));

export class Watch {
  private readonly durations = new Durations();
  /** When a marathon said how long it would run. Null if it had said so before anyone looked. */
  private marathonBegan: number | null | undefined;
  private looks = 0;

  constructor(private readonly stallSeconds: number) {}

  private done({ run, loads, timing, clock }: Seen, phase: LoggedPhase | undefined, finished: boolean): Done {
    const load = latestLoad(loads);
    const marathon = run.marathon?.plannedSeconds ?? null;
    if (marathon !== null && this.marathonBegan === undefined) this.marathonBegan = this.looks > 0 ? clock : null;
    const ofMarathon = typeof this.marathonBegan === "number" ? clock - this.marathonBegan : null;
    const seconds = load ? load.seconds(finished ? undefined : clock) : ofMarathon;
    return {
      load: loads.length,
      requests: load?.recorded ?? null,
      plannedRequests: run.plannedRequests ?? phase?.planned ?? null,
      seconds: seconds === null ? null : Math.round(seconds),
      plannedSeconds: phase?.timing.setSeconds ?? timing?.setSeconds ?? marathon,
      quietSeconds: load && !finished ? Math.round(load.quietSeconds(clock)) : null,
    };
  }

  look(seen: Seen): Watched {
    const { files, leftOver, loads, run, clock } = seen;
    const { stallSeconds } = this;
    const fresh = files.filter(({ name }) => !leftOver.has(name));
    const running = latestLoad(loads);
    const phase = phaseOf(running, fresh);
    const isOver = (load: RunningLoad): boolean =>
      leftOver.has(load.path) ||
      (phase?.ended ?? hasSummary(load, fresh)) ||
      load.recorded >= (run.plannedRequests ?? Number.POSITIVE_INFINITY);
    const finished = running !== undefined && isOver(running);
    const done = this.done(seen, phase, finished);
    const followed = running?.asOfNow(clock, finished) ?? withoutLoad();
    const [logs, freshLogs] = [logsOf(files), logsOf(fresh)];
    const scored = files.some(({ evidence }) => evidence.scoreSets?.length);
    const own = { ...followed, missing: null };
    const findingsIn = (some: NamedLog[]): Finding[] => diagnose(some, loadsSeenBy(some, own, tallyOf([own]), scored));
    const findings = findingsIn(logs);
    const server = serverEvidence({ ...emptyPoint("", ""), files }, followed, []);
    const liveness = judgeLiveness({ ...followed, logs: freshLogs, medianQueue: undefined, scored, hasOutcome: false });
    const isOurs = running !== undefined && !leftOver.has(running.path);
    const wedge = liveness.gate?.status === "fail" && (isOurs || !running) ? liveness.gate.reason : null;
    const lasted = this.durations.of([...watchedIn(freshLogs), ...(wedge ? ["wedge"] : [])], clock);
    const stalled = wedge !== null && Math.max(lasted("wedge"), done.quietSeconds ?? 0) >= stallSeconds;
    const reasons = {
      fatal: fatalAlarm(leftOver.size > 0 ? findingsIn(freshLogs) : findings, freshLogs, { lasted, stallSeconds }),
      stall: stalled ? wedge : null,
      errors: isOurs ? errorsAlarm(running, done, { ...run, finished }, stallSeconds) : null,
    };
    const { timeline } = buildTimeline({
      records: undefined,
      bucketed: running?.drawn(clock, finished),
      localStart: undefined,
      missing: 0,
      logs,
      findings,
      server: server.courses,
      cancels: false,
      wedge: null,
    });
    const total = (key: keyof RunningLoad["counts"]): number | null =>
      running ? sumBy(loads, ({ counts }) => counts[key]) : null;
    this.looks++;
    return {
      status: {
        ...pick(run, LABELS),
        requests: {
          planned: loads.length > 1 ? null : done.plannedRequests,
          ok: total("ok"),
          cancelled: total("cancelled"),
          errored: total("errored"),
          missing: null,
        },
        errors: running?.errors.slice(0, 10) ?? [],
        findings: shortened(findings),
        alarms: ALARM_KINDS.flatMap((kind) => (reasons[kind] ? [{ kind, text: reasons[kind] }] : [])),
        progress: progressOf(done, { finished, stalled: wedge !== null }),
        latest: latestOf(timeline, !finished && wedge === null),
      },
      timeline: timeline && { ...timeline, gauges: [] },
      stalledAt: wedge === null ? null : (liveness.stall?.from ?? null),
    };
  }
}
