/** Holds a head against a base. Everything that shows a comparison shows the result of this. */

import { pick, uniq, uniqBy } from "es-toolkit";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import {
  type ComparedCase,
  type Comparison,
  EFFECTS,
  type ExcusedCase,
  type Side,
} from "@/lib/domain/release/comparison";
import { blocks, excessOf, sideLabel } from "@/lib/domain/release/comparison-terms";
import { CASE_STATUSES, COVERAGE_STATES } from "@/lib/domain/release/constants";
import type { PlannedTests } from "@/lib/domain/release/plans";
import { hasExpired } from "@/lib/domain/release/waivers";
import { counts } from "@/lib/domain/runs/counting";
import type { RunSummary } from "@/lib/domain/runs/run";
import { parseTestId } from "@/lib/domain/runs/test-id";
import { countBy, groupBy, isPresent } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";
import { idFor } from "@/lib/util/ids";
import { compareNaturally } from "@/lib/util/text";
import { comparedCaseOf, excuseOf } from "./cases";
import { byTestName, type Covered, coverageOf } from "./coverage";
import { curvesOf, type Drawn } from "./curves";
import { judgePair } from "./judge-pair";
import { meansOf } from "./means";
import { fitsHardware, fitsLabels, hardwareNamed, isNarrowed, type Narrowing } from "./narrow";
import { type Pair, pairRuns } from "./pair";
import { shortenedAgainst, withSmokeRunsMarked } from "./references";
import { type PlanInUse, placeNamed, requirementsOf } from "./requirements";
import { type RulingSources, Rulings } from "./rulings";
import type { Place } from "./scope";
import { comparesAnything, describeWideLimits, summaryOf, verdictOf } from "./summary";

export interface SideRuns {
  side: Side;
  runs: ReleaseRun[];
  notes: string[];
  /** What keeps its runs from being taken at their word. */
  gaps?: string[];
}

export interface CompareInput extends RulingSources {
  base: SideRuns;
  head: SideRuns;
  /** From `pairsOf`. */
  pairs: Pair[];
  narrowing: Narrowing;
  /** Earlier runs of the paired cases, which give their noise. */
  history: RunSummary[];
  plan: PlanInUse | null;
  planned: Omit<PlannedTests, "build">;
  /** The latest run of each planned test, which tells what model and kind it is. */
  lastSeen: RunSummary[];
}

/** One run is held only against its own case, and a branch asks for nothing that the head did not run. */
export function pairsOf(base: SideRuns, head: SideRuns, narrowing: Narrowing): Pair[] {
  const single = (["base", "head"] as const).filter((name) => ({ base, head })[name].side.kind === "run");
  return pairRuns(withSmokeRunsMarked(base.runs), head.runs)
    .filter((pair) => single.length === 0 || single.some((name) => pair[name].length > 0))
    .filter((pair) => base.side.kind !== "branch" || pair.head.length > 0)
    .filter(({ shown }) => fitsHardware(narrowing, shown.hardware) && fitsLabels(narrowing, shown));
}

function worstFirst(a: ComparedCase, b: ComparedCase): number {
  const rank = (each: ComparedCase): number => (each.waived ? EFFECTS.length - 1.5 : EFFECTS.indexOf(each.effect));
  const excess = ({ status, metrics }: ComparedCase): number =>
    Math.max(0, ...metrics.filter((each) => each.status === status && status !== "steady").map(excessOf));
  return (
    rank(a) - rank(b) ||
    CASE_STATUSES.indexOf(a.status) - CASE_STATUSES.indexOf(b.status) ||
    excess(b) - excess(a) ||
    compareHardware(a.hardware, b.hardware) ||
    compareNaturally(a.label, b.label)
  );
}

function hardwareInPlay({ base, head, planned, narrowing }: CompareInput): Place[] {
  const places = [
    ...[...head.runs, ...base.runs].map(({ hardware, hardwareAsTyped }) => ({ hardware, typed: hardwareAsTyped })),
    ...[...planned.tests.map(({ hardware }) => hardware), ...planned.emptySelections].filter(isPresent).map(placeNamed),
    ...hardwareNamed(narrowing).map(placeNamed),
  ].filter(({ hardware }) => hardware !== null && fitsHardware(narrowing, hardware));
  return uniqBy(places, ({ hardware }) => hardware?.toLowerCase());
}

function coveredTests(input: CompareInput, rulings: Rulings, cases: ComparedCase[], excused: ExcusedCase[]): Covered[] {
  const { base, head, pairs, plan, planned, narrowing } = input;
  const runsOf = byTestName<RunSummary>([...head.runs, ...base.runs, ...input.lastSeen]);
  const fits = (test: string): boolean =>
    runsOf(test).length > 0
      ? runsOf(test).some((run) => fitsLabels(narrowing, { model: run.model ?? undefined, kind: run.kind }))
      : fitsLabels(narrowing, { kind: parseTestId(test).fields.kind });
  const requirements = requirementsOf(plan, planned.tests, hardwareInPlay(input), input.hardware).filter(
    ({ test, hardware }) => (hardware === null || fitsHardware(narrowing, hardware)) && fits(test),
  );
  const shortened = pairs.flatMap((pair) =>
    pair.head.filter((run) => shortenedAgainst(run, pair.base.filter(counts("baseline")))),
  );
  const shortenedIds = new Set(shortened.map(({ id }) => id));
  return coverageOf(requirements, { head: head.runs, cases, excused, shortenedIds, rulings });
}

function gapsOf(
  { base, head, narrowing }: CompareInput,
  cases: ComparedCase[],
  emptySelections: (string | null)[],
): string[] {
  const which = isNarrowed(narrowing) ? "no case that matches the filter" : "no case";
  const why =
    base.side.kind === "branch" && base.runs.length === 0
      ? `${which} has a reference on ${sideLabel(base.side)}`
      : `${which} has a valid, full run on both sides`;
  return [
    head.runs.length === 0 ? "It has no runs, so nothing was compared" : null,
    ...(head.gaps ?? []),
    ...emptySelections.map((hardware) => `A job${hardware ? ` on ${hardware}` : ""} selected no tests`),
    head.runs.length > 0 && !comparesAnything(cases) ? `Nothing was compared, since ${why}` : null,
  ].filter(isPresent);
}

function notesOf({ base, head, plan, now }: CompareInput, cases: ComparedCase[]): string[] {
  const baseIds = new Set(base.runs.map(({ id }) => id));
  const shared = head.runs.filter(({ id }) => baseIds.has(id)).length;
  const needless = cases.filter(({ waiver, effect }) => waiver && effect === "none").length;
  const unexcused = cases.filter(blocks).flatMap(({ waiver }) => waiver ?? []);
  const expired = unexcused.filter((waiver) => hasExpired(waiver, now)).length;
  const uncovered = unexcused.length - expired;
  return [
    ...base.notes,
    ...head.notes,
    shared > 0 && shared === head.runs.length
      ? "The base holds the head's own runs, so they are compared with themselves"
      : null,
    shared > 0 && shared < head.runs.length ? `${plural(shared, "run is", "runs are")} on both sides` : null,
    expired > 0 ? `The waiver of ${plural(expired, "case")} has expired` : null,
    uncovered > 0 ? `The waiver of ${plural(uncovered, "case")} is for another kind of problem` : null,
    needless > 0 ? `${plural(needless, "waived case passes", "waived cases pass")} again` : null,
    plan && plan.left.length > 0 ? `${plural(plan.left.length, "test")} left the plan in its latest revision` : null,
  ].filter(isPresent);
}

function differencesOf(cases: ComparedCase[]): Comparison["differences"] {
  const groups = groupBy(
    cases.flatMap(({ differences }) => differences),
    ({ key, base, head }) => JSON.stringify([key, base, head]),
  );
  return [...groups.values()]
    .flatMap((alike) => alike.slice(0, 1).map((first) => ({ ...first, cases: alike.length })))
    .sort((a, b) => b.cases - a.cases || compareNaturally(a.key, b.key));
}

export function compareSides(input: CompareInput): Comparison {
  const { plan, planned, narrowing } = input;
  const rulings = new Rulings(input, plan?.entries ?? []);
  const history = groupBy(input.history, ({ caseId }) => caseId);
  const [ofRuns, excused]: [ComparedCase[], ExcusedCase[]] = [[], []];
  const drawn = new Map<string, Drawn>();
  for (const pair of input.pairs) {
    const finding = judgePair(pair, (history.get(pair.shown.caseId) ?? []).map(toHistoryRun));
    if (!finding) continue;
    const excuse = excuseOf(pair, finding, rulings);
    if (excuse) excused.push(excuse);
    else ofRuns.push(comparedCaseOf(pair, finding, rulings));
    drawn.set(pair.key, { shown: pair.shown, sides: finding.sides, metrics: finding.metrics });
  }

  const covered = coveredTests(input, rulings, ofRuns, excused);
  const tests = covered
    .map(({ row }) => row)
    .sort((a, b) => COVERAGE_STATES.indexOf(a.state) - COVERAGE_STATES.indexOf(b.state));
  const cases = [...ofRuns, ...covered.map(({ missing }) => missing).filter(isPresent)].sort(worstFirst);
  const emptySelections = uniq(planned.emptySelections.map((typed) => typed && placeNamed(typed).hardware)).filter(
    (hardware) => hardware === null || fitsHardware(narrowing, hardware),
  );
  const judged = { base: input.base.side, head: input.head.side, cases, gaps: gapsOf(input, cases, emptySelections) };
  const restsOn = cases.map((each) => pick(each, ["key", "status", "waived", "baseRunIds", "headRunIds"]));
  const verdict = verdictOf(judged);
  // A pass says this in its summary.
  const wide = verdict === "pass" ? null : describeWideLimits(cases);
  return {
    verdict,
    summary: summaryOf(judged, isNarrowed(narrowing)),
    ...judged,
    means: meansOf(cases),
    counts: countBy(cases, CASE_STATUSES, ({ status }) => status),
    waived: cases.filter((each) => each.waived).length,
    notes: [...notesOf(input, cases), wide].filter(isPresent),
    excused,
    coverage:
      plan || planned.tests.length > 0
        ? {
            plan: plan && pick(plan, ["name", "revision"]),
            counts: countBy(tests, COVERAGE_STATES, ({ state }) => state),
            tests,
            leftPlan: plan?.left ?? [],
          }
        : null,
    emptySelections,
    differences: differencesOf(cases),
    curves: curvesOf([...cases, ...excused].map(({ key }) => drawn.get(key)).filter(isPresent)),
    digest: idFor(JSON.stringify([restsOn, judged.gaps, judged.base, plan?.revision, tests])),
  };
}
