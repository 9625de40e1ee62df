/** Planned against ran. */

import type { ReleaseRun } from "@/lib/domain/release/baselines";
import type { ComparedCase, CoverageRow, ExcusedCase } from "@/lib/domain/release/comparison";
import { blocks } from "@/lib/domain/release/comparison-terms";
import { testKey } from "@/lib/domain/runs/test-name";
import { groupBy, isPresent } from "@/lib/util/collections";
import type { Requirement } from "./requirements";
import { type Rulings, withWaiver } from "./rulings";
import { isOn, namesOf, type Place, sameHardware, type Target } from "./scope";
import { subjectOfTest } from "./subjects";

/** Things by every name that a list could give their tests. */
export function byTestName<T extends { test: string | null }>(items: T[]): (name: string) => T[] {
  const named = items.flatMap((item) => [...namesOf(item.test)].map((name) => ({ name, item })));
  const groups = groupBy(named, ({ name }) => name);
  return (name) => groups.get(name)?.map(({ item }) => item) ?? [];
}

export interface CoverageSources {
  head: ReleaseRun[];
  cases: ComparedCase[];
  excused: ExcusedCase[];
  /** Runs that turned out to be shortened only beside the base. */
  shortenedIds: Set<string>;
  rulings: Rulings;
}

export interface Covered {
  row: CoverageRow;
  /** For a test that is owed and that no case accounts for. */
  missing: ComparedCase | null;
}

const NOWHERE: Place = { hardware: null, typed: null };
const NOT_RUN = "It is planned, but was not run";

function shortfallOf(runs: ReleaseRun[]): Pick<CoverageRow, "state" | "reason" | "runId"> {
  const run = runs.findLast(({ outcome }) => outcome !== "skipped") ?? runs.at(-1);
  if (!run) return { state: "missing", reason: NOT_RUN, runId: null };
  if (run.outcome === "skipped") return { state: "skipped", reason: run.summary, runId: run.id };
  const reason =
    run.verdict === "invalid" ? `Its run is invalid: ${run.summary}` : "Its run is shortened, which satisfies no plan";
  return { state: "missing", reason, runId: run.id };
}

function missingCase(
  { test, hardware, doubt }: Requirement,
  row: CoverageRow,
  targets: Target[],
  rulings: Rulings,
): ComparedCase {
  return withWaiver(
    {
      ...subjectOfTest(test, hardware),
      status: "missing",
      effect: "incomplete",
      reasons: [row.reason ?? NOT_RUN, doubt].filter(isPresent),
      metrics: [],
      accuracy: null,
      differences: [],
      cutDown: false,
      sharesCase: false,
      skipped: row.state === "skipped",
      baseRunIds: [],
      headRunIds: [row.runId].filter(isPresent),
    },
    targets.map((target) => ({ kind: "missing", target })),
    rulings,
  );
}

/** A plan may want a test on any hardware while its job names one. Where both give one answer, that is one test. */
function countedOnce(covered: Covered[]): Covered[] {
  const answerOf = ({ row }: Covered): string => JSON.stringify([row.test, row.state]);
  const placed = new Set(covered.filter(({ row }) => row.hardware !== null).map(answerOf));
  return covered.filter((each) => each.row.hardware !== null || !placed.has(answerOf(each)));
}

export function coverageOf(requirements: Requirement[], sources: CoverageSources): Covered[] {
  const { rulings, shortenedIds } = sources;
  const [runsOf, casesOf] = [byTestName(sources.head), byTestName(sources.cases)];
  const excusedOf = groupBy(sources.excused, ({ test }) => testKey(test ?? ""));
  const satisfies = (run: ReleaseRun): boolean =>
    run.verdict !== "invalid" && run.cutDown === null && !shortenedIds.has(run.id);

  const covered = requirements.map((requirement): Covered => {
    const { test, hardware, places, elsewhere } = requirement;
    const settled = (state: CoverageRow["state"], reason: string | null, runId: string | null = null): Covered => ({
      row: { test, hardware, state, reason, runId },
      missing: null,
    });
    const isHere = (each: { hardware: string | null; hardwareAsTyped?: string | null }): boolean =>
      hardware === null || isOn(hardware, { hardware: each.hardware, typed: each.hardwareAsTyped ?? null });
    const ran = runsOf(test).filter(isHere).filter(satisfies);
    const shown = ran.find(({ verdict }) => verdict === "fail") ?? ran.at(-1);
    if (shown) return settled("ran", shown.verdict === "fail" ? `It failed: ${shown.summary}` : null, shown.id);
    if (elsewhere) return settled("not-applicable", elsewhere);

    const targets = (places.length > 0 ? places : [NOWHERE]).map((place) => ({
      ...place,
      // An exemption that names the test's case speaks for the test too.
      caseIds: (excusedOf.get(test) ?? []).flatMap((each) =>
        sameHardware(each.hardware, place.hardware) ? (each.caseId ?? []) : [],
      ),
      names: namesOf(test),
    }));
    const whyNot = (target: Target): string | null =>
      rulings.exemptionOf(target)?.reason ?? rulings.unmetConditionOf(target);
    const applicable = targets.filter((target) => whyNot(target) === null);
    if (applicable.length === 0) return settled("not-applicable", targets.map(whyNot)[0] ?? null);
    const open = applicable.filter((target) => rulings.listedSkipOf(target) === null);
    if (open.length === 0)
      return settled("waived", applicable.map((target) => rulings.listedSkipOf(target))[0] ?? null);

    const closed = targets.filter((target) => !open.includes(target));
    const isOpen = (each: { hardware: string | null }): boolean =>
      isHere(each) && !closed.some((target) => sameHardware(target.hardware, each.hardware));
    const row: CoverageRow = { test, hardware, ...shortfallOf(runsOf(test).filter(isOpen)) };
    const accounting = casesOf(test).filter((each) => isOpen(each) && each.effect !== "none");
    const missing = accounting.length > 0 ? null : missingCase(requirement, row, open, rulings);
    const cases = missing ? [missing] : accounting;
    const waiver = cases.some(blocks) ? null : cases[0]?.waiver;
    return { row: waiver ? { ...row, state: "waived", reason: waiver.reason } : row, missing };
  });
  return countedOnce(covered);
}
