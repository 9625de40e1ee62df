import { Activity, CircleCheck, CircleX, Unplug } from "lucide-react";
import type { NamedLook } from "@/components/ui/status";
import type { LiveRun } from "@/lib/domain/live/live-run";
import { formatCount, formatDuration, plural } from "@/lib/util/display";

/** A follower reports every two seconds. */
const LATE_SECONDS = 10;

export function progressInWords({ progress }: LiveRun): string {
  const { requests, plannedRequests, seconds, plannedSeconds, secondsLeft, load } = progress;
  if (requests === null && seconds === null) return "No request has been recorded yet";
  const byCount = plannedRequests ? `${formatCount(requests ?? 0)} of ${plural(plannedRequests, "request")}` : null;
  const byTime =
    plannedSeconds && seconds !== null ? `${formatDuration(seconds)} of ${formatDuration(plannedSeconds)}` : null;
  const done = byCount ?? byTime ?? `${plural(requests ?? 0, "request")} in ${formatDuration(seconds)}`;
  return `${load > 1 ? `Load ${load}: ` : ""}${done}${secondsLeft ? `, about ${formatDuration(secondsLeft)} left` : ""}`;
}

/** The worst that is true of it. Nothing here is green, since it has no verdict. */
export function headlineOf(run: LiveRun): { look: NamedLook; answer: string } {
  const { state, alarms, silentSeconds, refusal, runIds } = run;
  const silence = `Its follower has not reported for ${formatDuration(silentSeconds)}`;
  if (state === "finished")
    return {
      look: { tone: "neutral", icon: CircleCheck, label: "Finished" },
      answer: refusal ?? `It became ${plural(runIds.length, "run")}`,
    };
  if (state === "lost")
    return { look: { tone: "warn", icon: Unplug, label: "Lost" }, answer: `${silence}, so what arrived was judged` };
  if (alarms[0]) return { look: { tone: "bad", icon: CircleX, label: "Cannot pass" }, answer: alarms[0].text };
  if (silentSeconds > LATE_SECONDS)
    return { look: { tone: "warn", icon: Unplug, label: "Not reporting" }, answer: silence };
  return { look: { tone: "accent", icon: Activity, label: "Running" }, answer: progressInWords(run) };
}
