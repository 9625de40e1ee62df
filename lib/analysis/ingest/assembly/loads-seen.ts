import { maxBy, sumBy } from "es-toolkit";
import type { NamedLog } from "@/lib/analysis/failures/events";
import { type LoadsSeen, NO_LOADS } from "@/lib/analysis/failures/excuses";
import { judgeLiveness, loadTimeOf } from "@/lib/analysis/gates/liveness/liveness";
import type { FollowedLoad } from "./follow-load";

/** A sweep's points share a log, so what it says at its end is judged by the last of them. */
export function loadsSeenBy(logs: NamedLog[], loads: FollowedLoad[], scored: boolean): LoadsSeen {
  const counted = loads.flatMap(({ load }) => load.counts ?? []);
  const last = maxBy(loads, ({ course }) => (course.from ?? 0) + (course.lastSuccess ?? 0) * 1000);
  if (!last || counted.length === 0)
    return { ...NO_LOADS, scored: scored && loads.every(({ load }) => !load.incomplete && !load.aborted) };
  const failed = sumBy(counted, ({ errored, unsplit }) => (errored ?? 0) + (unsplit ?? 0));
  const { lastSuccess, answers } = last.course;
  const { gate } = judgeLiveness({ ...last, logs: [], medianQueue: undefined, scored: false, hasOutcome: false });
  const endedWell =
    loads.every(({ course }) => course.finished) &&
    (gate?.status ?? "pass") === "pass" &&
    // Without records, any failure may have been the last request's.
    (answers.length > 0 ? !answers.at(-1)?.failed : !last.load.counts?.errored && !last.load.counts?.unsplit);
  if (!endedWell || lastSuccess === null) return { ...NO_LOADS, failed };
  const loadTime = loadTimeOf(logs, last.course);
  return {
    failed,
    servedToEnd: true,
    scored,
    sinceEnd(log, time) {
      const at = loadTime(log, time);
      return at === null ? null : at - lastSuccess;
    },
  };
}
