/** One pair of sides, as a row of the comparison. */

import { pick, uniq } from "es-toolkit";
import { readingsOf } from "@/lib/analysis/regressions/detector/headline";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import { whatDiffers } from "@/lib/analysis/regressions/metric-regressions";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import type { ComparedCase, ExcusedCase } from "@/lib/domain/release/comparison";
import { counts } from "@/lib/domain/runs/counting";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import { isPresent } from "@/lib/util/collections";
import { median } from "@/lib/util/statistics";
import { isSkip, type PairFinding } from "./judge-pair";
import type { Pair } from "./pair";
import { shortenedAgainst } from "./references";
import { type Rulings, withWaiver } from "./rulings";
import { type Target, targetOf } from "./scope";
import { subjectOfPair } from "./subjects";

const isSkipped = ({ head }: Pair): boolean => head.length > 0 && head.every(isSkip);

function targetsOf({ caseIds, test }: Pair, runs: ReleaseRun[]): Target[] {
  return runs.map((run) => targetOf(run, caseIds, run.test ?? test));
}

/** Only an absence is ever excused. Whatever did run is judged, whoever said that it need not. */
export function excuseOf(pair: Pair, finding: PairFinding, rulings: Rulings): ExcusedCase | null {
  const excused = (why: ExcusedCase["why"], reason: string): ExcusedCase => ({ ...subjectOfPair(pair), why, reason });
  if (pair.overwritten && (finding.status === "missing" || finding.status === "new")) {
    const side = finding.status === "missing" ? "head" : "base";
    return excused("overwritten", `The ${side}'s stress stage ran at this concurrency and wrote over the sweep point`);
  }
  if (pair.head.length > 0 && !isSkipped(pair)) return null;
  const excuses = targetsOf(pair, finding.telling).map((target) => {
    // A case with numbers in the base plainly can run there, whatever a list says.
    const listed = pair.base.some(counts("baseline"))
      ? null
      : (rulings.unmetConditionOf(target) ?? rulings.listedSkipOf(target));
    return rulings.exemptionOf(target) ?? (listed ? { why: "not-applicable" as const, reason: listed } : null);
  });
  return excuses[0] && excuses.every(isPresent) ? excused(excuses[0].why, excuses[0].reason) : null;
}

/** A failed run is pooled with nothing, but its score is still best read beside the base's. */
function accuracyOf({ head }: Pair, { sides, telling }: PairFinding): ComparedCase["accuracy"] {
  const scored = telling.filter((run) => head.includes(run) && isPresent(run.gatedScore?.value));
  const latest = scored.at(-1);
  if (!latest?.gatedScore) return null;
  const valuesOf = (runs: ReleaseRun[]): number[] =>
    readingsOf(runs.map(toHistoryRun), SCORE_KEY, toHistoryRun(latest)).map(({ value }) => value);
  const base = valuesOf(sides.base);
  return {
    ...pick(latest.gatedScore, ["task", "stderr"]),
    base: base.length > 0 ? median(base) : null,
    head: median(valuesOf(scored)),
    threshold: latest.accuracyThreshold,
  };
}

export function comparedCaseOf(pair: Pair, finding: PairFinding, rulings: Rulings): ComparedCase {
  const { status, effect, reasons, metrics, sides, telling } = finding;
  const bases = sides.base.length > 0 ? sides.base : pair.base;
  const heads = uniq([...telling.filter((run) => pair.head.includes(run)), ...pair.head]);
  const [base, head] = [bases.at(-1), heads[0]];
  const judged = {
    ...subjectOfPair(pair),
    status,
    effect,
    reasons,
    metrics,
    accuracy: accuracyOf(pair, finding),
    differences: base && head ? whatDiffers(base, head) : [],
    cutDown:
      pair.head.length > 0 && pair.head.every((run) => shortenedAgainst(run, pair.base.filter(counts("baseline")))),
    skipped: isSkipped(pair),
    sharesCase: pair.sharesCase,
    baseRunIds: bases.map(({ id }) => id),
    headRunIds: heads.map(({ id }) => id),
  };
  const problems = finding.problems.flatMap(({ kind, runs }) =>
    targetsOf(pair, runs).map((target) => ({ kind, target })),
  );
  return withWaiver(
    judged,
    problems.length > 0 ? problems : targetsOf(pair, telling).map((target) => ({ target })),
    rulings,
  );
}
