import type { Alarm, LiveStatus } from "@/lib/domain/live/live-run";
import { caseLabel } from "@/lib/domain/runs/case-label";
import type { AnnouncedRun, Message, SignOffNews } from "@/lib/domain/webhooks/webhook";
import { plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import { boardUrl } from "./board-url";

const MOST_RUNS = 100;

export function testMessage(): Message {
  return {
    event: "test",
    text: "This is a test message from Stressboard.",
    url: boardUrl("/settings?section=webhooks"),
  };
}

export function signOffMessage({ id, build, decision, verdict, by, comment }: SignOffNews): Message {
  return {
    event: "sign-off",
    text: `${by} signed off build ${build}: ${decision}. The comparison's verdict was ${verdict}.`,
    url: boardUrl(`/sign-offs/${id}`),
    signOff: { id, build, decision, verdict, by, comment: comment ?? null },
  };
}

export function liveRunMessage(id: string, path: string, status: LiveStatus, alarms: Alarm[]): Message {
  const [label, { build }] = [caseLabel(status), status];
  return {
    event: "live-run",
    text: `${label}${build ? `, of build ${build},` : ""} is still running, and cannot pass any more.`,
    url: boardUrl(path),
    liveRun: { id, label, build, alarms },
  };
}

/** Null if there is nothing to tell. */
export function buildMessage(build: string | null, broken: AnnouncedRun[], regressed: AnnouncedRun[]): Message | null {
  const failed = broken.filter(({ verdict }) => verdict === "fail");
  const invalid = broken.filter(({ verdict }) => verdict === "invalid");
  const runs = [...failed, ...invalid, ...regressed];
  if (runs.length === 0) return null;
  const news = [
    failed.length > 0 && `${plural(failed.length, "run")} failed`,
    invalid.length > 0 && `${plural(invalid.length, "run is", "runs are")} invalid`,
    regressed.length > 0 && `${plural(regressed.length, "run has", "runs have")} a new regression`,
  ].filter((part) => part !== false);
  return {
    event: "build",
    text: `${build === null ? "No build named" : `Build ${build}`}: ${listInWords(news)}.`,
    url: boardUrl(build === null ? "/runs" : `/runs?${new URLSearchParams({ build })}`),
    build,
    counts: { failed: failed.length, invalid: invalid.length, regressed: regressed.length },
    runs: runs.slice(0, MOST_RUNS),
  };
}
