/** The status of one case, and what it does to the verdict. */

import { partition, uniq } from "es-toolkit";
import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import type { ComparedMetric, Effect } from "@/lib/domain/release/comparison";
import { excessOf } from "@/lib/domain/release/comparison-terms";
import { CASE_STATUSES, type CaseStatus, type ProblemKind } from "@/lib/domain/release/constants";
import { counts, whyNotCounted } from "@/lib/domain/runs/counting";
import { shortTestName, testKey } from "@/lib/domain/runs/test-name";
import { isPresent } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import {
  bySettings,
  nameOfSettings,
  recordsSettings,
  settingsAgree,
  settingsChange,
  settingsNotRun,
} from "./by-settings";
import { atSharedLoad, describeChange, measure, type Sides } from "./metrics";
import type { Pair } from "./pair";
import { isOwed, shortenedAgainst } from "./references";

export interface PairFinding {
  status: CaseStatus;
  effect: Effect;
  reasons: string[];
  metrics: ComparedMetric[];
  /** The runs that the status is about. */
  telling: ReleaseRun[];
  /** The runs whose numbers stand for each side. */
  sides: Sides;
  /** All that is wrong, of which the status names only the worst. A waiver must cover each, in each of its runs. */
  problems: { kind: ProblemKind; runs: ReleaseRun[] }[];
}

type Finding = Omit<PairFinding, "effect" | "metrics" | "sides"> & Partial<Pick<PairFinding, "metrics" | "sides">>;

const EFFECT_OF: Record<CaseStatus, Effect> = {
  failed: "fail",
  regressed: "fail",
  invalid: "incomplete",
  missing: "incomplete",
  incomparable: "incomplete",
  new: "none",
  improved: "none",
  steady: "none",
};

const summariesOf = (runs: ReleaseRun[]): string[] => uniq(runs.map(({ summary }) => summary)).slice(0, 3);
const asClause = (sentence: string): string => sentence.replace(/^It /, "it ").replace(/\.$/, "");

export function isSkip({ outcome, verdict }: ReleaseRun): boolean {
  return outcome === "skipped" && verdict === "invalid";
}

function wrong(status: ProblemKind, reasons: string[], runs: ReleaseRun[]): Finding {
  // To a waiver, a test that was skipped did not run.
  return { status, reasons, telling: runs, problems: [{ kind: runs.every(isSkip) ? "missing" : status, runs }] };
}

function judgeNumbers(sides: Sides, pair: Pair, history: HistoryRun[]): Finding {
  const { metrics, lacking, cautions } = measure(sides, pair, history);
  const moved = (status: ComparedMetric["status"]): string[] =>
    metrics
      .filter((each) => each.status === status)
      .sort((a, b) => excessOf(b) - excessOf(a))
      .map(describeChange);
  const [worse, better] = [moved("regressed"), moved("improved")];
  const stageMoved = pair.isStage && atSharedLoad(sides).head.length === 0;
  const reasons = [
    ...worse,
    lacking.length > 0 ? `It lacks what the base has: ${listInWords(lacking)}` : null,
    ...better,
    stageMoved
      ? `The stress stage moved from concurrency ${sides.base.at(-1)?.concurrency ?? "unknown"} to ${sides.head.at(-1)?.concurrency ?? "unknown"}, so its throughput and latency are not compared`
      : null,
    ...cautions,
  ].filter(isPresent);
  const kinds = [worse.length > 0 ? "regressed" : null, lacking.length > 0 ? "invalid" : null] as const;
  const problems = kinds.filter(isPresent).map((kind) => ({ kind, runs: sides.head }));
  const status = problems[0]?.kind ?? (better.length > 0 ? "improved" : "steady");
  return { status, reasons, metrics, telling: sides.head, sides, problems };
}

/** For runs of which none is both valid and full. */
function judgeUnusable(runs: ReleaseRun[], references: ReleaseRun[]): Finding {
  const [valid, others] = partition(runs, counts("numbers"));
  if (valid.length === 0 || others.some(({ verdict }) => verdict === "invalid"))
    return wrong("invalid", summariesOf(others), others);
  const why = uniq(valid.map((run) => `The run is shortened: ${asClause(shortenedAgainst(run, references) ?? "")}`));
  return wrong("incomparable", why.slice(0, 3), valid);
}

/** Each of the base's serving settings is owed, even where the head passes under another. */
function judgeSettingsNotRun({ base, head }: Pair, ran: ReleaseRun[], references: ReleaseRun[]): Finding[] {
  return settingsNotRun(base, ran).flatMap((set) => {
    const tried = head.filter((run) => recordsSettings(run) && settingsAgree(set, run));
    if (tried.some(({ verdict }) => verdict === "fail")) return [];
    const name = nameOfSettings(set, base);
    if (tried.length === 0) return wrong("missing", [`The base also ran it with ${name}, and the head did not`], [set]);
    const found = judgeUnusable(tried, references);
    return { ...found, reasons: found.reasons.map((reason) => `With ${name}: ${reason}`) };
  });
}

/** What the head's runs show against the base's references, leaving its failed runs aside. */
function judgeOtherRuns(pair: Pair, references: ReleaseRun[], history: HistoryRun[]): Finding {
  const { head } = pair;
  const full = head.filter(counts("numbers")).filter((run) => shortenedAgainst(run, references) === null);
  if (full.length === 0) {
    const unusable = judgeUnusable(head, references);
    const absent = head.some(recordsSettings) ? judgeSettingsNotRun(pair, head, references) : [];
    const all = [unusable, ...absent];
    return {
      ...unusable,
      reasons: all.flatMap((each) => each.reasons),
      problems: all.flatMap((each) => each.problems),
    };
  }
  if (references.length === 0)
    return { status: "new", reasons: [], telling: full, sides: { base: [], head: full }, problems: [] };
  const base = references.filter((run) => shortenedAgainst(run, full) === null);
  if (base.length === 0) {
    const why = asClause(references.map((run) => shortenedAgainst(run, full)).find(isPresent) ?? "");
    return wrong("incomparable", [`The base's run is shortened: ${why}`], full);
  }
  const sets = bySettings({ base, head: full });
  const worstFirst = (a: Finding, b: Finding): number =>
    CASE_STATUSES.indexOf(a.status) - CASE_STATUSES.indexOf(b.status);
  const [shown, ...others] = sets
    .filter((sides) => sides.base.length > 0)
    .map((sides) => judgeNumbers(sides, pair, history))
    .sort(worstFirst);
  if (!shown) return wrong("incomparable", [`The serving settings differ: ${settingsChange(base, full)}`], full);
  const troubled = [...others, ...judgeSettingsNotRun(pair, full, references)].filter((each) => each.problems[0]);
  const all = [shown, ...troubled].sort(worstFirst);
  const unused = head.filter((run) => run.verdict !== "fail").length - full.length;
  const reasons = [
    ...all.flatMap((each) => each.reasons),
    ...sets
      .filter((sides) => sides.base.length === 0)
      .map((sides) => `Runs with other serving settings are not compared: ${settingsChange(base, sides.head)}`),
    ...(unused > 0
      ? [`${plural(unused, "invalid or shortened run is", "invalid or shortened runs are")} left out`]
      : []),
  ];
  return { ...shown, ...all[0], reasons, problems: all.flatMap(({ problems }) => problems) };
}

function judgeFailure({ head }: Pair, failed: ReleaseRun[], rest: Finding): Finding {
  const passed = head.filter(counts("numbers")).length;
  const retry = `${plural(failed.length, "run")} failed and ${passed} did not: a passing retry does not clear a failure`;
  // A failure explains why there are no numbers. Nothing else that is wrong may hide behind its waiver.
  const hidden = rest.sides ? rest.problems : rest.problems.slice(1);
  const reasons = [...summariesOf(failed), ...(passed > 0 ? [retry] : []), ...(hidden.length > 0 ? rest.reasons : [])];
  const failure = wrong("failed", uniq(reasons), failed);
  return { ...rest, ...failure, problems: [...failure.problems, ...hidden] };
}

function whyNew({ base, shown, sharesCase }: Pair): string {
  const aside = uniq(base.map((run) => whyNotCounted("baseline", run)).filter(isPresent));
  if (aside.length > 0) return `The base has only ${listInWords(aside)} runs of this case, which give no reference`;
  return `The base has no run of this ${sharesCase ? "test" : "case"}${shown.hardware ? ` on ${shown.hardware}` : ""}`;
}

function borrowedFrom({ test }: Pair, references: ReleaseRun[]): string[] {
  const other = references.at(-1)?.test;
  if (!test || !other || test === other || references.some((run) => testKey(run.test ?? "") === testKey(test)))
    return [];
  return [`The base ran this case as another test, ${shortTestName(other)}`];
}

/** Null for a case that is owed nothing: the base has only a smoke run of it, and the head none. */
export function judgePair(pair: Pair, history: HistoryRun[]): PairFinding | null {
  const references = pair.base.filter(counts("baseline"));
  const complete = (finding: Finding, effect = EFFECT_OF[finding.status]): PairFinding => ({
    metrics: [],
    sides: { base: references, head: [] },
    ...finding,
    effect,
  });
  if (pair.head.length === 0) {
    const owed = pair.base.filter(isOwed).slice(-1);
    return owed.length > 0 ? complete(wrong("missing", ["It is in the base, but was not run"], owed)) : null;
  }
  const failed = pair.head.filter(({ verdict }) => verdict === "fail");
  const rest = judgeOtherRuns(pair, references, history);
  const finding = failed.length > 0 ? judgeFailure(pair, failed, rest) : rest;
  const failedAgain = failed.length > 0 && pair.base.some(({ verdict }) => verdict === "fail");
  if (references.length > 0 || pair.overwritten || failedAgain)
    return complete({ ...finding, reasons: [...finding.reasons, ...borrowedFrom(pair, references)] });
  // With no base, a failure does not show that the build got worse, so it leaves the verdict incomplete.
  return complete(
    { ...finding, status: failed.length > 0 ? "failed" : "new", reasons: [...finding.reasons, whyNew(pair)] },
    finding.status === "new" ? "none" : "incomplete",
  );
}
