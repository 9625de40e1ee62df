import { minBy } from "es-toolkit";
import { runValue } from "@/lib/analysis/regressions/detector/headline";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import type { ComparedCase } from "@/lib/domain/release/comparison";
import { mostMoved } from "@/lib/domain/release/comparison-terms";
import { counts } from "@/lib/domain/runs/counting";
import type { Pair } from "./pair";

/** A side is the median of its repeats, and an explanation is of two runs: on each side, the one nearest the median. */
export function typicalRunsOf(of: ComparedCase, pair: Pair): { base: string; head: string } | null {
  const moved = mostMoved(of);
  if (!moved) return null;
  const nearest = (runs: ReleaseRun[], middle: number): string | undefined =>
    minBy(runs.filter(counts("baseline")).reverse(), (run) =>
      Math.abs((runValue(toHistoryRun(run), moved.metric) ?? Number.POSITIVE_INFINITY) - middle),
    )?.id;
  const base = nearest(
    pair.base.filter(({ id }) => of.baseRunIds.includes(id)),
    moved.base,
  );
  const head = nearest(pair.head, moved.head);
  return base && head ? { base, head } : null;
}
