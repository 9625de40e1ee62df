import type { LiveStatus } from "@/lib/domain/live/live-run";
import type { Timeline } from "@/lib/domain/runs/timeline";
import { joinedSeries } from "@/lib/domain/runs/timeline-series";
import { isPresent } from "@/lib/util/collections";

type Progress = LiveStatus["progress"];
export type Done = Omit<Progress, "share" | "secondsLeft">;

/** A load ends at whichever of its count and its time comes first. A stalled one has no pace to go by. */
export function progressOf(done: Done, { finished, stalled }: { finished: boolean; stalled: boolean }): Progress {
  const { requests, plannedRequests, seconds, plannedSeconds } = done;
  const byCount = plannedRequests ? (requests ?? 0) / plannedRequests : null;
  const byTime = plannedSeconds && seconds !== null ? seconds / plannedSeconds : null;
  const shares = [byCount, byTime].filter(isPresent);
  const lefts = [
    byCount && seconds && !stalled ? seconds / byCount - seconds : null,
    byTime === null ? null : (plannedSeconds ?? 0) - (seconds ?? 0),
  ].filter(isPresent);
  return {
    ...done,
    share: shares.length > 0 ? Math.min(1, Math.max(...shares)) : null,
    secondsLeft: lefts.length > 0 && !finished ? Math.round(Math.max(0, Math.min(...lefts))) : null,
  };
}

/** A server's figure is old once this many steps have none. */
const FRESH_STEPS = { least: 3, seconds: 30 };

/** `loaded` is false while nothing succeeds, when the last step that had a success says nothing of the present. */
export function latestOf(timeline: Timeline | null, loaded: boolean): LiveStatus["latest"] {
  const ofLoad = (key: keyof Timeline["buckets"][number]): number | null =>
    (loaded ? timeline?.buckets.map((bucket) => bucket[key]).findLast(isPresent) : null) ?? null;
  const fresh = Math.max(FRESH_STEPS.least, Math.ceil(FRESH_STEPS.seconds / (timeline?.stepSeconds ?? 1)));
  const ofServer = (name: "waiting" | "kvUse"): number | null =>
    (timeline && joinedSeries(timeline, name)?.slice(-fresh).findLast(isPresent)) ?? null;
  const answered = ofLoad("ok");
  return {
    outputThroughput: ofLoad("outputThroughput"),
    requestThroughput: timeline && answered !== null ? answered / timeline.stepSeconds : null,
    ttftP50: ofLoad("ttftP50"),
    e2eP50: ofLoad("e2eP50"),
    e2eP99: ofLoad("e2eP99"),
    waiting: ofServer("waiting"),
    kvUse: ofServer("kvUse"),
  };
}
