/** The status of one case, and what it does to the verdict. */

import { uniq, uniqBy } from "es-toolkit";
import { whyShortened } from "@/lib/analysis/regressions/detector/shortened";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import type { ComparedMetric, Effect } from "@/lib/domain/release/comparison";
import { excessOf } from "@/lib/domain/release/comparison-terms";
import type { CaseStatus } from "@/lib/domain/release/constants";
import { counts } from "@/lib/domain/runs/counting";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { RunSummary } from "@/lib/domain/runs/run";
import {
  describeDifference,
  hasServingSettings,
  profileKey,
  settingsConflicts,
} from "@/lib/domain/runs/serving-settings";
import { isPresent } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import { atSharedLoad, describeChange, measure, type Sides } from "./metrics";
import type { Pair } from "./pair";
import { leftOutAs } from "./references";

export interface PairFinding {
  status: CaseStatus;
  effect: Effect;
  reasons: string[];
  metrics: ComparedMetric[];
  /** The runs that the status is about. A waiver must cover each of them. */
  telling: RunSummary[];
  /** The runs whose numbers stand for each side. */
  sides: Sides;
}

type Finding = Pick<PairFinding, "status" | "reasons" | "telling"> & Partial<Pick<PairFinding, "metrics" | "sides">>;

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

const summariesOf = (runs: RunSummary[]): string[] => uniq(runs.map(({ summary }) => summary)).slice(0, 3);
const asClause = (sentence: string): string => sentence.replace(/^It /, "it ").replace(/\.$/, "");

/** A stress stage sizes itself by its concurrency, so its request count is held only against the same one. */
export function shortenedAgainst(run: RunSummary, others: RunSummary[]): string | null {
  const sized = others.map((other) =>
    toHistoryRun(other.concurrency === run.concurrency ? other : { ...other, size: null }),
  );
  return run.cutDown ?? whyShortened(toHistoryRun(run), sized);
}

/** The two sides under each profile that the head ran with. A run with no settings contradicts none. */
function byProfile({ base, head }: Sides): Sides[] {
  const recorded = (runs: RunSummary[]): RunSummary[] => runs.filter(({ profile }) => hasServingSettings(profile));
  const ofHead = uniqBy(recorded(head), ({ profile }) => profileKey(profile));
  const profiles = ofHead.length > 0 ? ofHead.map(({ profile }) => profile) : [recorded(base).at(-1)?.profile ?? {}];
  return profiles.map((profile) => {
    const fitting = (runs: RunSummary[]): RunSummary[] =>
      runs.filter((run) => settingsConflicts(profile, run.profile).length === 0);
    // Once the base has said what its profile is, its silent runs do not vouch for another.
    const vouched = recorded(base).length === 0 || recorded(fitting(base)).length > 0;
    return { base: vouched ? fitting(base) : [], head: fitting(head) };
  });
}

function settingsChange(base: RunSummary[], head: RunSummary[]): string {
  const latest = (runs: RunSummary[]): RunSummary["profile"] =>
    runs.findLast((run) => hasServingSettings(run.profile))?.profile ?? {};
  return listInWords(settingsConflicts(latest(base), latest(head)).map(describeDifference), 6);
}

function judgeNumbers(sides: Sides, isStage: boolean, history: HistoryRun[]): Finding {
  const { metrics, lacking } = measure(sides, isStage, history);
  const moved = (status: ComparedMetric["status"]): string[] =>
    metrics
      .filter((each) => each.status === status)
      .sort((a, b) => excessOf(b) - excessOf(a))
      .map(describeChange);
  const [worse, better] = [moved("regressed"), moved("improved")];
  const lacks = listInWords(lacking.map((metric) => metricInfo(metric).label));
  const stageMoved = isStage && atSharedLoad(sides).head.length === 0;
  const reasons = [
    ...worse,
    lacks ? `It lacks what the base has: ${lacks}` : null,
    ...better,
    stageMoved
      ? `The stress stage moved from concurrency ${sides.base.at(-1)?.concurrency ?? "unknown"} to ${sides.head.at(-1)?.concurrency ?? "unknown"}, so its throughput and latency are not compared`
      : null,
  ].filter(isPresent);
  const status = worse.length > 0 ? "regressed" : lacks ? "invalid" : better.length > 0 ? "improved" : "steady";
  return { status, reasons, metrics, telling: sides.head, sides };
}

const WORST_NUMBERS_FIRST: CaseStatus[] = ["regressed", "invalid", "improved", "steady"];

/** What the head's runs show against the base's references, leaving its failed runs aside. */
function judgeSoundRuns({ head, isStage }: Pair, references: RunSummary[], history: HistoryRun[]): Finding {
  const sound = head.filter(counts("numbers"));
  if (sound.length === 0) return { status: "invalid", reasons: summariesOf(head), telling: head };
  const full = sound.filter((run) => shortenedAgainst(run, references) === null);
  if (full.length === 0) {
    const why = uniq(sound.map((run) => `The run is cut-down: ${asClause(shortenedAgainst(run, references) ?? "")}`));
    return { status: "incomparable", reasons: why.slice(0, 3), telling: sound };
  }
  if (references.length === 0) return { status: "new", reasons: [], telling: full, sides: { base: [], head: full } };
  const base = references.filter((run) => shortenedAgainst(run, full) === null);
  if (base.length === 0) {
    const why = asClause(references.map((run) => shortenedAgainst(run, full)).find(isPresent) ?? "");
    return { status: "incomparable", reasons: [`The base's run is cut-down: ${why}`], telling: full };
  }
  const profiles = byProfile({ base, head: full });
  const [worst] = profiles
    .filter((sides) => sides.base.length > 0)
    .map((sides) => judgeNumbers(sides, isStage, history))
    .sort((a, b) => WORST_NUMBERS_FIRST.indexOf(a.status) - WORST_NUMBERS_FIRST.indexOf(b.status));
  if (!worst)
    return { status: "incomparable", reasons: [`The profile differs: ${settingsChange(base, full)}`], telling: full };
  const others = profiles
    .filter((sides) => sides.base.length === 0)
    .map((sides) => `Runs with another profile are not compared: ${settingsChange(base, sides.head)}`);
  const unused = head.filter((run) => run.verdict !== "fail").length - full.length;
  const aside =
    unused > 0 ? [`${plural(unused, "invalid or cut-down run is", "invalid or cut-down runs are")} left out`] : [];
  return { ...worst, reasons: [...worst.reasons, ...others, ...aside] };
}

function judgeFailure(pair: Pair, failed: RunSummary[], rest: Finding): Finding {
  const passed = pair.head.filter(counts("numbers")).length;
  const retry = `${plural(failed.length, "run")} failed and ${passed} did not: a passing retry does not clear a failure`;
  const also = passed === 0 ? [] : [retry, ...(rest.status === "regressed" ? rest.reasons : [])];
  // A waiver of the failure must not hide a regression of another test in the same case.
  const telling = rest.status === "regressed" ? [...failed, ...rest.telling] : failed;
  return { ...rest, status: "failed", reasons: [...summariesOf(failed), ...also], telling };
}

function whyNew({ base, shown }: Pair): string {
  const aside = uniq(base.map((run) => leftOutAs(run)?.as).filter(isPresent));
  if (aside.length > 0) return `The base has only ${listInWords(aside)} runs of this case, which give no reference`;
  return `The base has no run of this case${shown.hardware ? ` on ${shown.hardware}` : ""}`;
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
    const owed = pair.base.filter((run) => leftOutAs(run)?.as !== "cut-down");
    if (owed.length === 0) return null;
    return complete({ status: "missing", reasons: ["It is in the base, but was not run"], telling: owed.slice(-1) });
  }
  const failed = pair.head.filter(({ verdict }) => verdict === "fail");
  const sound = judgeSoundRuns(pair, references, history);
  const finding = failed.length > 0 ? judgeFailure(pair, failed, sound) : sound;
  const failedAgain = failed.length > 0 && pair.base.some(({ verdict }) => verdict === "fail");
  if (references.length > 0 || pair.overwritten || failedAgain) return complete(finding);
  const reasons = [...finding.reasons, whyNew(pair)];
  return complete({ ...finding, status: "new", reasons }, finding.status === "new" ? "none" : "incomplete");
}
