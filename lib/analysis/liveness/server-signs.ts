/** What the server's logs and metrics show of its never coming up, or of work that waited for nothing. */
import type { JoinedLoad } from "@/lib/analysis/assembly/join-loads";
import { type NamedLog, printedTime } from "@/lib/analysis/diagnosis/diagnose";
import { groupBy } from "@/lib/domain/collections";
import { formatCount, formatDuration } from "@/lib/domain/display";
import type { Evidence } from "@/lib/domain/evidence";
import { baseName } from "@/lib/domain/paths";
import type { LoadCourse } from "./load-course";
import type { Sign } from "./sign";

/** A log's time in seconds after the load began, or null where the two cannot be lined up. */
export type LoadTime = (log: NamedLog, time: number | null) => number | null;

const LASTING_SECONDS = 60;
/** After a load that went well, the transfers of its cancelled requests take a minute to time out. */
const LASTING_AFTER_LOAD_SECONDS = 120;

const between = (from: number | null, to: number | null): number =>
  from === null || to === null ? 0 : (to - from) / 1000;

/** One log of each role must show it. Those of other ranks and of helpers say nothing of readiness. */
export function neverReady(logs: NamedLog[]): Sign | null {
  if (logs.some(({ cameUp, answered }) => cameUp && answered > 0)) return null;
  const roles = [...groupBy(logs, ({ role }) => role)].filter(([role]) => role || logs.every((log) => !log.role));
  const [log] = roles.find(([, own]) => !own.some(({ cameUp }) => cameUp))?.[1] ?? [];
  if (!log) return null;
  const seconds = between(log.firstTime, log.lastTime);
  const reason =
    log.readyTime === null && log.answered === 0
      ? `Nothing in ${baseName(log.file)} shows a server that became ready or served${seconds >= 60 ? `, in the ${formatDuration(seconds)} that it covers` : ""}`
      : `The server was started again in ${baseName(log.file)}, and did not become ready`;
  return { status: "unknown", reason };
}

/**
 * vLLM prints one line of zero throughput and then nothing, whether it is wedged, in a long prefill, or still counting
 * requests that were cancelled. So one such line is judged by what the load was doing then.
 */
function queueStatus(log: NamedLog, load: JoinedLoad, course: LoadCourse, loadTime: LoadTime): Sign["status"] | null {
  const { finished, cutOff, elapsedSeconds, lastSuccess, longestLatency } = course;
  const quiet = between(log.stall?.time ?? null, log.lastTime);
  if (!finished) return quiet >= LASTING_SECONDS ? "fail" : "unknown";
  const [since, logEnd] = [loadTime(log, log.stall?.time ?? null), loadTime(log, log.lastTime)];
  if (since === null || lastSuccess === null || load.cancels) return null;
  const end = elapsedSeconds ?? lastSuccess;
  const leftWaiting = cutOff ?? Number(course.setSeconds !== undefined);
  if (!leftWaiting) return since > end + LASTING_SECONDS && quiet >= LASTING_SECONDS ? "fail" : null;
  const prefill = (load.metrics["ttft.max"] ?? Number.NaN) / 1000 || (longestLatency ?? 0);
  // Other engines of the server may have gone on, but then so did its log.
  const watched = lastSuccess <= since + 15 || (logEnd ?? 0) >= end - 30;
  return watched && end - since > Math.max(LASTING_SECONDS, 2 * prefill) ? "fail" : null;
}

export function stalledLog(log: NamedLog, load: JoinedLoad, course: LoadCourse, loadTime: LoadTime): Sign | null {
  const { stall } = log;
  if (!stall) return null;
  const lasted = between(stall.time, stall.lastTime);
  const repeated = lasted >= (course.finished ? LASTING_AFTER_LOAD_SECONDS : LASTING_SECONDS);
  const once = {
    queue: queueStatus(log, load, course, loadTime),
    health: course.finished ? null : "unknown",
    timeout: null,
  } as const;
  const status = repeated ? "fail" : once[stall.kind];
  if (!status) return null;
  const where = `${log.worker ?? baseName(log.file)} line ${formatCount(stall.line)}`;
  const when = stall.time === null ? "" : ` at ${printedTime(stall.time, log)}`;
  const reason =
    status === "fail"
      ? `The server stopped making progress${when} and never resumed, with ${stall.waiting} (${where})`
      : `The server made no progress${when}, with ${stall.waiting}, and nothing shows that it resumed (${where})`;
  const [from, to] = [loadTime(log, stall.time), loadTime(log, log.lastTime)];
  return { status, reason, stall: from === null || to === null ? undefined : { from, to: Math.max(from, to) } };
}

/** Medians do not say when, so they count only where nothing shows that the load was served to its end. */
export function stalledQueue(queue: Evidence["medianQueue"], load: JoinedLoad, course: LoadCourse): Sign | null {
  const { finished, setSeconds, elapsedSeconds } = course;
  const watchedToEnd = finished && (load.planned ?? (setSeconds && elapsedSeconds));
  if (!queue || queue.running > 0 || queue.waiting === 0 || watchedToEnd) return null;
  return {
    status: queue.waiting >= (load.fields.concurrency ?? 1) ? "fail" : "unknown",
    reason: `For over half of the load the server ran no request, with ${formatCount(queue.waiting)} waiting, as its metrics show`,
  };
}
