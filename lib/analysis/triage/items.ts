import { groupBy, isPresent, maxBy, unique } from "@/lib/domain/collections";
import { formatChange, formatDate, plural } from "@/lib/domain/display";
import { idFor } from "@/lib/domain/ids";
import { metricInfo } from "@/lib/domain/metrics";
import type { BriefRun } from "@/lib/domain/run";
import { listInWords } from "@/lib/domain/text";
import { type Acceptance, type RegressedCase, TRIAGE_STATES, type TriageItem } from "@/lib/domain/trends";
import { type Episode, episodesOf, onsetOf, runRef } from "./episodes";
import { caseOf } from "./history-run";

const sizeOf = ({ judgement }: Episode): number => Math.abs(judgement.change ?? 0) / (judgement.limit || 1);

function regressedCases(
  runs: BriefRun[],
  accepted: Map<string, Acceptance>,
  repositoryUrl: string | null,
): RegressedCase[] {
  const metrics = unique(
    runs.flatMap((run) => run.judgements.filter(({ status }) => status === "regressed").map(({ metric }) => metric)),
  );
  const episodes = metrics.flatMap((metric) =>
    episodesOf(runs, metric, (run) => run.judgements.find((each) => each.metric === metric)),
  );
  return [...groupBy(episodes, ({ firstBad }) => firstBad)].map(([firstBad, own]) => {
    const worst = own.toSorted((a, b) => sizeOf(b) - sizeOf(a));
    const recoveredIn = own.every((episode) => episode.recoveredIn)
      ? maxBy(own.map((episode) => episode.recoveredIn).filter(isPresent), (run) => Date.parse(run.startedAt))
      : undefined;
    return {
      case: caseOf(firstBad),
      ...onsetOf({ firstBad, lastGood: worst[0]?.lastGood ?? null }, repositoryUrl),
      state: recoveredIn ? "recovered" : accepted.has(firstBad.id) ? "accepted" : "open",
      size: Math.max(...own.map(sizeOf)),
      recoveredIn: recoveredIn ? runRef(recoveredIn) : null,
      runsSince: runs.length - 1 - runs.indexOf(firstBad),
      metrics: worst.map(({ metric, judgement, recoveredIn: back }) => ({
        metric,
        change: judgement.change ?? 0,
        limit: judgement.limit ?? 0,
        recovered: back !== null,
      })),
    };
  });
}

/** Throughput says the most to a reader, so it leads wherever it moved. */
export function leadingMetric({ metrics, state }: RegressedCase): RegressedCase["metrics"][number] | undefined {
  const standing = state === "recovered" ? metrics : metrics.filter(({ recovered }) => !recovered);
  return standing.find(({ metric }) => metric === "output_throughput") ?? standing[0];
}

function summaryOf(cases: RegressedCase[]): string {
  const [worst] = cases;
  const lead = worst && leadingMetric(worst);
  const largest = worst?.metrics.slice(0, 1).filter(({ metric }) => !metric.endsWith("_throughput")) ?? [];
  const moves = unique([lead, ...largest].filter(isPresent)).map(
    ({ metric, change }) => `${metricInfo(metric).label} ${formatChange(change)}`,
  );
  const hardware = unique(cases.map((each) => each.case.hardware).filter(isPresent));
  const among = cases.length > 1 ? `, the worst of ${plural(cases.length, "case")}` : "";
  return `${listInWords(moves)}${among}${hardware.length > 0 ? ` on ${listInWords(hardware)}` : ""}`;
}

/**
 * One cause moves many cases and metrics, so a build's regressions are one item. Cases that have recovered or been
 * accepted leave the open item for one of their own, so that an item's state is true of all that is in it.
 */
export function triageItems(
  runs: BriefRun[],
  accepted: Map<string, Acceptance>,
  repositoryUrl: string | null,
): TriageItem[] {
  const cases = [...groupBy(runs, (run) => run.caseId).values()]
    .flatMap((own) => regressedCases(own, accepted, repositoryUrl))
    .sort((a, b) => b.size - a.size);
  const items = [
    ...groupBy(cases, ({ firstBad, state }) => `${state} ${firstBad.build ?? formatDate(firstBad.startedAt)}`),
  ].flatMap(([key, own]): TriageItem[] => {
    const [worst] = own;
    if (!worst) return [];
    const startedAt = own.map(({ firstBad }) => firstBad.startedAt).sort()[0] ?? "";
    const acceptance = worst.state === "accepted" ? (accepted.get(worst.firstBad.runId) ?? null) : null;
    return [
      {
        id: idFor(key),
        build: worst.firstBad.build,
        startedAt,
        state: worst.state,
        size: worst.size,
        summary: summaryOf(own),
        acceptance,
        cases: own,
      },
    ];
  });
  return items.sort((a, b) => TRIAGE_STATES.indexOf(a.state) - TRIAGE_STATES.indexOf(b.state) || b.size - a.size);
}
