import { maxBy, sumBy } from "es-toolkit";
import type { NamedLog } from "@/lib/analysis/failures/events";
import { type LoadsSeen, NO_LOADS } from "@/lib/analysis/failures/excuses";
import { judgeLiveness, loadTimeOf } from "@/lib/analysis/gates/liveness/liveness";
import type { FollowedLoad } from "./follow-load";

const endOf = ({ course }: FollowedLoad): number => (course.from ?? 0) + (course.lastSuccess ?? 0) * 1000;
const brokeOff = ({ load }: FollowedLoad): boolean => Boolean(load.incomplete || load.aborted);

/** What some loads that share a log have in common. It is worked out once for them all. */
export interface LoadTally {
  /** Null if none has counts. */
  failed: number | null;
  last: FollowedLoad | undefined;
  allFinished: boolean;
  anyBrokeOff: boolean;
}

export function tallyOf(loads: FollowedLoad[]): LoadTally {
  const counted = loads.flatMap(({ load }) => load.counts ?? []);
  return {
    failed: counted.length > 0 ? sumBy(counted, ({ errored, unsplit }) => (errored ?? 0) + (unsplit ?? 0)) : null,
    last: maxBy(loads, endOf),
    allFinished: loads.every(({ course }) => course.finished),
    anyBrokeOff: loads.some(brokeOff),
  };
}

/** A sweep's points share a log, so what it says at its end is judged by the last of them. */
export function loadsSeenBy(logs: NamedLog[], own: FollowedLoad, sharing: LoadTally, scored: boolean): LoadsSeen {
  const { failed } = sharing;
  if (failed === null) return { ...NO_LOADS, scored: scored && !brokeOff(own) && !sharing.anyBrokeOff };
  const last = sharing.last && endOf(sharing.last) > endOf(own) ? sharing.last : own;
  const { lastSuccess, answers } = last.course;
  const { gate } = judgeLiveness({ ...last, logs: [], medianQueue: undefined, scored: false, hasOutcome: false });
  const endedWell =
    own.course.finished &&
    sharing.allFinished &&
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
