/** McNemar's test in a release comparison. Two error bars can overlap while the same questions show a real loss. */
import { pick, sortBy } from "es-toolkit";
import { changeOf } from "@/lib/analysis/regressions/detector/margin";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import type { ComparedMetric } from "@/lib/domain/release/comparison";
import { TASK_SCORE } from "@/lib/domain/release/comparison-terms";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import type { RunSamples } from "@/lib/domain/samples/marks";
import { measureName } from "@/lib/domain/samples/words";
import { groupBy } from "@/lib/util/collections";
import { cautionsOf, mostTellingFirst, pairTasks, type TestedRow, testTasks } from "./changes";
import { largestByChance } from "./mcnemar";

const MOST_SUBJECTS_SHOWN = 3;

export interface SampleEvidence {
  byRun: Map<string, RunSamples>;
  /** This case's share of the comparison's level. */
  level: number;
}

/** Of repeats, the one with the middle score, as their median is. So one lucky retry does not clear a loss. */
function middleOf(runs: ReleaseRun[], { byRun }: SampleEvidence): { id: string; samples: RunSamples } | undefined {
  const merit = ({ gatedScore }: ReleaseRun): number => (gatedScore?.value ?? 0) * (gatedScore?.lowerIsBetter ? -1 : 1);
  const sampled = sortBy(runs, [merit, "position"]).flatMap(({ id }) => {
    const samples = byRun.get(id);
    return samples ? [{ id, samples }] : [];
  });
  return sampled[(sampled.length - 1) >> 1];
}

/** Over the questions that both runs answered. */
function asLoss(row: TestedRow): Omit<ComparedMetric, "metric" | "paired"> {
  const [base, head] = [row.base.right / row.compared, row.head.right / row.compared];
  const limit = largestByChance(row.lost + row.gained, row.level) / row.base.right;
  return { base, head, change: changeOf(head, base), limit, status: "regressed" };
}

/**
 * Gives each score's row its test, and adds the losses that only the test sees. It never clears a row that regressed.
 * `gated` names the score whose key is `score`.
 */
export function withPairedTests(
  metrics: ComparedMetric[],
  sides: { base: ReleaseRun[]; head: ReleaseRun[] },
  evidence: SampleEvidence | undefined,
  gated: string | null,
): { metrics: ComparedMetric[]; cautions: string[] } {
  const [base, head] = [sides.base, sides.head].map((runs) => evidence && middleOf(runs, evidence));
  if (!evidence || !base || !head) return { metrics, cautions: [] };
  const paired = pairTasks(base.samples, head.samples);
  const { tasks, groups } = testTasks(paired, evidence.level);
  const rows = mostTellingFirst([...groups, ...tasks].filter(({ compared }) => compared > 0));
  const keyOf = (row: TestedRow): string => (measureName(row) === gated ? SCORE_KEY : TASK_SCORE + measureName(row));
  const judged = new Map(metrics.map((each) => [each.metric, each]));
  for (const own of groupBy(rows, ({ benchmark }) => benchmark).values()) {
    if (own.some((row) => judged.get(keyOf(row))?.status === "regressed")) continue;
    const losses = own.filter(({ status }) => status === "regressed");
    const wholes = losses.filter(({ group }) => group === null);
    const whole = wholes.find((row) => keyOf(row) === SCORE_KEY) ?? wholes[0];
    for (const row of whole ? [whole] : losses.slice(0, MOST_SUBJECTS_SHOWN))
      judged.set(keyOf(row), { metric: keyOf(row), ...asLoss(row) });
  }
  for (const row of rows) {
    const own = judged.get(keyOf(row));
    const test = { ...pick(row, ["compared", "lost", "gained", "p"]), baseRunId: base.id, headRunId: head.id };
    if (own) judged.set(own.metric, Object.assign({ paired: test }, own));
  }
  const cautions = cautionsOf(base.samples, head.samples, paired).map((text) => text.replace(/\.$/, ""));
  return { metrics: [...judged.values()], cautions };
}
