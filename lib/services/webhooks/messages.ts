import { pick } from "es-toolkit";
import { caseLabel } from "@/lib/domain/runs/case-label";
import { counts } from "@/lib/domain/runs/counting";
import type { AnnouncedRun, Message, SignOffNews, WebhookEvent } from "@/lib/domain/webhooks/webhook";
import { regressedBefore } from "@/lib/store/regressions/previous-run";
import { runsWithIds } from "@/lib/store/runs/read";
import type { StoredRun } from "@/lib/store/runs/rows";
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

async function announced(run: StoredRun, wantsRegressions: boolean): Promise<AnnouncedRun> {
  const regressions = wantsRegressions ? run.regressions : [];
  const known = regressions.length > 0 ? await regressedBefore(run.id) : [];
  return {
    ...pick(run, ["id", "model", "hardware", "test", "verdict", "summary"]),
    url: boardUrl(`/runs/${run.id}`),
    label: caseLabel(run),
    regressions: regressions.filter(({ metric }) => !known.includes(metric)),
  };
}

/** What there is to tell of one build's runs as they now stand, or null if there is nothing. */
export async function buildMessage(runIds: string[], events: WebhookEvent[]): Promise<Message | null> {
  const stored = (await runsWithIds(runIds)).filter(counts("build"));
  const all: AnnouncedRun[] = [];
  for (const run of stored) all.push(await announced(run, events.includes("regression")));
  const failures = events.includes("failure") ? all : [];
  const failed = failures.filter(({ verdict }) => verdict === "fail");
  const invalid = failures.filter(({ verdict }) => verdict === "invalid");
  const regressed = all.filter(({ regressions }) => regressions.length > 0);
  const runs = [...new Set([...failed, ...invalid, ...regressed])];
  if (runs.length === 0) return null;
  const build = stored[0]?.build ?? null;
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
