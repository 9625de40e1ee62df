import { HEADLINE_KEYS } from "@/lib/domain/regressions/headline-metrics";
import type { HistoryRun, PeerNoise } from "@/lib/domain/regressions/judgement";
import { counts } from "@/lib/domain/runs/counting";
import { measureAlike, runValue } from "./headline";
import { spreadOfSteps } from "./noise";
import { withReferences } from "./walk";

/** How many of the latest earlier candidates of similar cases the caller supplies. */
export const PEER_RUNS = 300;

/** The median of fewer steps could be one real change. */
const LEAST_STEPS = 5;

type Pair = [before: HistoryRun, after: HistoryRun];

/** Each full-size candidate with the comparable run before it. */
function successivePairs(runs: HistoryRun[]): Pair[] {
  const pairs: Pair[] = [];
  for (const { run, reference } of withReferences(runs.filter(counts("history")))) {
    const before = reference.runs.at(-1);
    if (before && !reference.cutDown) pairs.push([before, run]);
  }
  return pairs;
}

function stepIn([before, after]: Pair, metric: string): number[] {
  const [from, to] = [runValue(before, metric) ?? 0, runValue(after, metric) ?? 0];
  return from > 0 && to > 0 && measureAlike(before, after, metric) ? [Math.abs(Math.log(to) - Math.log(from))] : [];
}

/** The typical run-to-run spread of each headline metric. `cases` holds the runs of similar cases, a list for each. */
export function peerNoiseOf(cases: HistoryRun[][]): PeerNoise {
  const pairs = cases.flatMap(successivePairs);
  const noise: PeerNoise = {};
  for (const metric of HEADLINE_KEYS) {
    const steps = pairs.flatMap((pair) => stepIn(pair, metric));
    if (steps.length >= LEAST_STEPS) noise[metric] = { spread: spreadOfSteps(steps), steps: steps.length };
  }
  return noise;
}
