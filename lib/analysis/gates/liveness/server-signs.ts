/** What the server's logs and metrics show of its never coming up, or of work that waited for nothing. */

import { printedTime } from "@/lib/analysis/failures/diagnose";
import type { NamedLog } from "@/lib/analysis/failures/events";
import type { JoinedLoad } from "@/lib/analysis/ingest/assembly/join-loads";
import type { MedianQueue } from "@/lib/domain/server-metrics/series";
import { groupBy } from "@/lib/util/collections";
import { formatCount, formatDuration, plural } from "@/lib/util/display";
import { baseName } from "@/lib/util/paths";
import type { LoadCourse } from "./load-course";
import type { Sign } from "./sign";

/** A log's time in seconds after the load began, or null where the two cannot be lined up. */
export type LoadTime = (log: NamedLog, time: number | null) => number | null;

const LASTING_SECONDS = 60;
/** After a load that went well, the transfers of its cancelled requests take a minute to time out. */
const LASTING_AFTER_LOAD_SECONDS = 120;
const MANY_REFUSALS = 20;

const placeIn = (log: NamedLog, line: number): string =>
  `${log.worker ?? baseName(log.file)} line ${formatCount(line)}`;
const between = (from: number | null, to: number | null): number =>
  from === null || to === null ? 0 : (to - from) / 1000;

/** Each worker must show it in one of its logs, and so must each server. Other nodes and helpers say nothing of it. */
export function neverReady(logs: NamedLog[]): Sign | null {
  if (logs.some(({ cameUp, answered, role }) => cameUp && answered > 0 && (!role || role === "proxy"))) return null;
  const mustComeUp = logs.filter(({ role, start }) => start === "server" || (role && start !== "node"));
  const servers = [...groupBy(mustComeUp, ({ worker, file }) => worker ?? file).values(), logs];
  const [log] = servers.find((own) => !own.some(({ cameUp }) => cameUp)) ?? [];
  if (!log) return null;
  const seconds = between(log.firstTime, log.lastTime);
  const reason =
    log.answered === 0
      ? `Nothing in ${baseName(log.file)} shows a server that became ready or served${seconds >= 60 ? `, in the ${formatDuration(seconds)} that it covers` : ""}`
      : `The server was started again in ${baseName(log.file)}, and did not become ready`;
  return { status: "unknown", reason };
}

/**
 * vLLM prints one line of zero throughput and then nothing, whether it is wedged, in a long prefill, or still counting
 * requests that were cancelled. So one such line is judged by what the load was doing then.
 */
function queueStatus(log: NamedLog, load: JoinedLoad, course: LoadCourse, loadTime: LoadTime): Sign["status"] | null {
  const { finished, cutOff, elapsedSeconds, lastSuccess, longestLatency, answers } = course;
  const quiet = between(log.stall?.time ?? null, log.lastTime);
  if (!finished) return quiet >= LASTING_SECONDS ? "fail" : "unknown";
  const [since, logEnd] = [loadTime(log, log.stall?.time ?? null), loadTime(log, log.lastTime)];
  if (since === null || lastSuccess === null || load.cancels) return null;
  const end = elapsedSeconds ?? Math.max(lastSuccess, answers.at(-1)?.end ?? 0);
  const leftWaiting = cutOff ?? Number(course.setSeconds !== undefined);
  // Something else was sent after the load, such as an evaluation.
  if (!leftWaiting && since > end + LASTING_SECONDS) return quiet >= LASTING_SECONDS ? "fail" : "unknown";
  // Requests that time out leave none waiting.
  if (!leftWaiting && !load.counts?.errored && !load.counts?.unsplit) return null;
  const prefill = (load.metrics["ttft.max"] ?? Number.NaN) / 1000 || (longestLatency ?? 0);
  // Other engines of the server may have gone on, but then so did its log.
  const watched = lastSuccess <= since + 15 || (logEnd ?? 0) >= end - 30;
  return watched && end - since > Math.max(LASTING_SECONDS, 2 * prefill) ? "fail" : null;
}

export function stalledLog(log: NamedLog, load: JoinedLoad, course: LoadCourse, loadTime: LoadTime): Sign | null {
  const { stall } = log;
  if (!stall) return null;
  const lasted = between(stall.time, stall.lastTime);
  // SGLang can go on counting a request that was cancelled, and wait for it until it is killed.
  if (stall.kind === "drain" && course.finished) return null;
  const repeated = lasted >= (course.finished ? LASTING_AFTER_LOAD_SECONDS : LASTING_SECONDS);
  const once = {
    queue: queueStatus(log, load, course, loadTime),
    health: course.finished ? null : "unknown",
    backlog: !course.finished && between(stall.time, log.lastTime) >= LASTING_SECONDS ? "unknown" : null,
    timeout: null,
    drain: null,
  } as const;
  const status = repeated ? "fail" : once[stall.kind];
  if (!status) return null;
  const where = placeIn(log, stall.line);
  const when = stall.time === null ? "" : ` at ${printedTime(stall.time, log)}`;
  const reason =
    status === "fail"
      ? `The server stopped making progress${when} and never resumed, with ${stall.waiting} (${where})`
      : `The server made no progress${when}, with ${stall.waiting}, and nothing shows that it resumed (${where})`;
  const [from, to] = [loadTime(log, stall.time), loadTime(log, log.lastTime)];
  return { status, reason, stall: from === null || to === null ? undefined : { from, to: Math.max(from, to) } };
}

/** A context worker goes on with new prompts when no generation worker takes them over. */
export function stoppedGeneration(logs: NamedLog[]): Sign | null {
  const times = logs.filter(({ role }) => role === "generation").flatMap(({ lastWorkTime }) => lastWorkTime ?? []);
  const stopped = times.length > 0 ? Math.max(...times) : null;
  const goesOn = (time: number | null = null): boolean => between(stopped, time) >= LASTING_AFTER_LOAD_SECONDS;
  const log = logs.find(
    ({ role, lastWorkTime, lastTimeout }) => role === "context" && goesOn(lastWorkTime) && goesOn(lastTimeout?.time),
  );
  if (!log?.lastTimeout || stopped === null) return null;
  return {
    status: "fail",
    reason: `Generation stopped at ${printedTime(stopped, log)} and never resumed, with KV cache transfers timing out (${placeIn(log, log.lastTimeout.line)})`,
  };
}

export function refusalsAtEnd(logs: NamedLog[]): Sign | null {
  const log = logs.find(({ cameUp, refusedAtEnd }) => cameUp && refusedAtEnd >= MANY_REFUSALS);
  if (!log) return null;
  const reason = `The server answered its last ${plural(log.refusedAtEnd, "request")} with errors (${baseName(log.file)})`;
  return { status: "fail", reason };
}

/** Medians do not say when, so they count only where nothing shows that the load was served to its end. */
export function stalledQueue(queue: MedianQueue | undefined, load: JoinedLoad, course: LoadCourse): Sign | null {
  const { finished, setSeconds, elapsedSeconds } = course;
  const watchedToEnd = finished && (load.planned ?? (setSeconds && elapsedSeconds));
  if (!queue || queue.running > 0 || queue.waiting === 0 || watchedToEnd) return null;
  return {
    status: queue.waiting >= (load.fields.concurrency ?? 1) ? "fail" : "unknown",
    reason: `For over half of the load the server ran no request, with ${formatCount(queue.waiting)} waiting, as its metrics show`,
  };
}
