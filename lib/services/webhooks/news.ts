/** What there is to tell of one build's runs, as they now stand. */
import { pick, uniq } from "es-toolkit";
import { explainJudged } from "@/lib/analysis/regressions/detector/explanation";
import { runRef } from "@/lib/analysis/regressions/metric-regressions";
import { confirmationOf } from "@/lib/analysis/regressions/regressions";
import type { Judgement } from "@/lib/domain/regressions/judgement";
import type { Regression } from "@/lib/domain/regressions/regression";
import { caseLabel } from "@/lib/domain/runs/case-label";
import { counts, countsFor } from "@/lib/domain/runs/counting";
import type { AnnouncedRun, WebhookEvent } from "@/lib/domain/webhooks/webhook";
import { explainPairs } from "@/lib/services/explanation/explanation";
import { refreshSummaries } from "@/lib/services/summaries/summarise";
import { regressedBefore } from "@/lib/store/regressions/previous-run";
import { runsWithIds } from "@/lib/store/runs/read";
import type { StoredRun } from "@/lib/store/runs/rows";
import { confirmedSince } from "@/lib/store/webhooks/announcements";
import { mainRunsBefore } from "@/lib/store/webhooks/off-main";
import { boardUrl } from "./board-url";

export interface News {
  build: string | null;
  /** Those that failed or are invalid. */
  broken: AnnouncedRun[];
  /** Only main's regressions are followed from night to night, so elsewhere a run is told of by itself. */
  offMain: AnnouncedRun[];
  /** Each with the run that confirmed it. The webhook may have been told of some already. */
  confirmed: (Regression & { run: AnnouncedRun })[];
}

function announced(run: StoredRun, more: Partial<AnnouncedRun> = {}): AnnouncedRun {
  return {
    ...pick(run, ["id", "model", "hardware", "test", "verdict", "summary"]),
    url: boardUrl(`/runs/${run.id}`),
    label: caseLabel(run),
    regressions: [],
    firstBad: null,
    explanation: null,
    ...more,
  };
}

const metricsIn = (judgements: Judgement[]): string[] => judgements.map(({ metric }) => metric);

function judgementsOf({ metrics, runsBefore: basis }: Regression): Judgement[] {
  return metrics
    .filter(({ confirmedIn, recoveredIn }) => confirmedIn && !recoveredIn)
    .map((each) => {
      const finding = { ...pick(each, ["metric", "value", "reference", "change", "limit"]), basis };
      return { ...finding, status: "regressed", explanation: explainJudged(finding, null) };
    });
}

async function confirmedBy(posted: StoredRun[]): Promise<News["confirmed"]> {
  await refreshSummaries();
  const found = await confirmedSince(posted.map(({ id }) => id));
  const confirmingId = ({ metrics }: Regression): string => confirmationOf(metrics)?.id ?? "";
  const runs = new Map((await runsWithIds(uniq(found.map(confirmingId)))).map((run) => [run.id, run]));
  const lastReceived =
    posted
      .map(({ receivedAt }) => receivedAt)
      .sort()
      .at(-1) ?? "";
  const own = found.flatMap((regression) => {
    const [run, regressions] = [runs.get(confirmingId(regression)), judgementsOf(regression)];
    // A later build that came since has a message of its own to come.
    const isOwn = run && (run.build === posted[0]?.build || run.receivedAt <= lastReceived);
    return isOwn && regressions.length > 0 ? [{ regression, run, regressions }] : [];
  });
  const reasons = await explainPairs(
    own.map(({ regression: { metrics, firstBad }, regressions }) => ({
      base: metrics[0]?.lastGood?.id ?? "",
      head: firstBad.id,
      regressed: metricsIn(regressions),
    })),
  );
  return own.map(({ regression, run, regressions }, at) => ({
    ...regression,
    run: announced(run, { regressions, firstBad: runRef(regression.firstBad), explanation: reasons[at] ?? null }),
  }));
}

async function regressedOffMain(posted: StoredRun[]): Promise<AnnouncedRun[]> {
  const flagged = posted.filter((run) => run.regressions.length > 0 && countsFor("numbers", run));
  const before = await mainRunsBefore(flagged.map(({ id }) => id));
  const own: { run: StoredRun; regressions: Judgement[] }[] = [];
  for (const run of flagged.filter(({ id }) => before.has(id))) {
    const known = await regressedBefore(run.id);
    const regressions = run.regressions.filter(({ metric }) => !known.includes(metric));
    if (regressions.length > 0) own.push({ run, regressions });
  }
  const reasons = await explainPairs(
    own.map(({ run, regressions }) => ({
      base: before.get(run.id) ?? "",
      head: run.id,
      regressed: metricsIn(regressions),
    })),
  );
  return own.map(({ run, regressions }, at) => announced(run, { regressions, explanation: reasons[at] ?? null }));
}

export async function newsOf(runIds: string[], events: WebhookEvent[]): Promise<News> {
  const posted = (await runsWithIds(runIds)).filter(counts("build"));
  const wantsRegressions = events.includes("regression") && posted.length > 0;
  return {
    build: posted[0]?.build ?? null,
    broken: events.includes("failure")
      ? posted.filter((run) => !countsFor("numbers", run)).map((run) => announced(run))
      : [],
    offMain: wantsRegressions ? await regressedOffMain(posted) : [],
    confirmed: wantsRegressions ? await confirmedBy(posted) : [],
  };
}
