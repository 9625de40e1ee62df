import type { Judgement } from "@/lib/domain/regressions/judgement";
import { type MetricRegression, NEARBY_RUNS, type Worsening } from "@/lib/domain/regressions/regression";
import type { FirstBadBuild, RunRef } from "@/lib/domain/regressions/trends";
import type { RunSummary } from "@/lib/domain/runs/run";
import { type Difference, differences, settingsConflicts } from "@/lib/domain/runs/serving-settings";
import { measureAlike, runValue } from "./detector/headline";
import { judgeRun } from "./detector/judge";
import { LEVEL_RUNS, RUNS_TO_SETTLE } from "./detector/levels";
import { isOfOtherTest } from "./detector/other-tests";
import { byPosition } from "./detector/reference";
import { toHistoryRun } from "./history-run";
import { SettingsChanges } from "./settings-changes";

/** One run proves a recovery if it wins back this share of what was lost. One that only scrapes inside the limit does not. */
const CLEAR_RETURN = 0.75;

const scored = ({ metrics, gatedScore: score }: RunSummary) => ({ metrics, score });

function worseningIn(judgement: Judgement | undefined): Worsening | undefined {
  if (judgement?.status !== "regressed") return undefined;
  const { value, reference, change, limit } = judgement;
  return reference === null || change === null || limit === null ? undefined : { value, reference, change, limit };
}

function isWorse(value: number, { reference, change, limit }: Omit<Worsening, "value">): boolean {
  return Math.sign(change) * (value / reference - 1) > limit;
}

const shareRegained = (now: number, { value, reference }: Worsening): number => (now - value) / (reference - value);

const differInSettings = (a: RunSummary, b: RunSummary): boolean => settingsConflicts(a.profile, b.profile).length > 0;

/** The runs that count in one case, oldest first, through which each metric's regressions are followed. */
export class CaseHistory {
  private readonly settings: SettingsChanges;
  /** The detector has no history for new settings, so their first runs are held against the settings before them. */
  private readonly againstReplaced = new Map<RunSummary, { lastGood: RunSummary; judgements: Judgement[] }>();

  /** The runs before the index `start` are only looked back at. */
  constructor(
    private readonly runs: RunSummary[],
    private readonly start = 0,
  ) {
    this.settings = new SettingsChanges(runs);
    for (const [at, run] of runs.entries()) {
      const lastGood = at >= start && this.settings.replacedBy(at);
      if (!lastGood) continue;
      const asBefore = { ...toHistoryRun(run), profile: lastGood.profile, peerNoise: null };
      const { judgements } = judgeRun(asBefore, this.before(at).map(toHistoryRun));
      this.againstReplaced.set(run, { lastGood, judgements });
    }
  }

  /** With repeats. */
  regressedMetrics(): string[] {
    return [...this.runs.slice(this.start), ...this.againstReplaced.values()].flatMap(({ judgements }) =>
      judgements.filter(({ status }) => status === "regressed").map(({ metric }) => metric),
    );
  }

  /**
   * A lasting drop is flagged on several nights until the reference follows it, and is still one regression. It ends
   * only when the value is back, however far the reference has moved. `standing` are those that were open at the start.
   */
  follow(metric: string, standing: MetricRegression[] = []) {
    const regressions = standing.map((each): MetricRegression => ({ ...each, recoveredIn: null }));
    const regressionOfRun = new Map<string, MetricRegression>();
    for (const [at, run] of this.runs.entries()) {
      if (at < this.start || runValue(scored(run), metric) === null) continue;
      const open = regressions.filter((each) => !each.recoveredIn && this.valueFor(each, at) !== null);
      for (const each of open) if (this.recoversAt(each, at)) each.recoveredIn = run;
      const current = open.findLast(({ recoveredIn }) => !recoveredIn);
      const begun = this.beginningAt(at, run, metric, current);
      if (begun) regressions.push(begun);
      const own = begun ?? current;
      if (own) regressionOfRun.set(run.id, own);
    }
    return { regressions, regressionOfRun };
  }

  private before(at: number): RunSummary[] {
    return this.runs.slice(Math.max(0, at - NEARBY_RUNS), at);
  }

  private beginningAt(at: number, run: RunSummary, metric: string, current?: MetricRegression) {
    const replaced = this.againstReplaced.get(run);
    const [own, withSettings] = [run, replaced].map((each) => worseningIn(judgementOn(metric, each)));
    const found = own ?? withSettings;
    if (!found) return undefined;
    const continues = current && !(own && differInSettings(current.firstBad, run));
    if (continues && !isWorse(found.value, { ...found, reference: current.value })) return undefined;
    const isApart = isOfOtherTest(run, [...this.before(at), run]);
    const isAlike = (other: RunSummary): boolean =>
      runValue(scored(other), metric) !== null && !differInSettings(other, run) && !isApart(other);
    const lastGood = (own ? this.before(at).findLast(isAlike) : replaced?.lastGood) ?? null;
    return { ...found, metric, lastGood, firstBad: run, recoveredIn: null } satisfies MetricRegression;
  }

  /** Null where the run says nothing of the regression. `seenFrom` is the run whose surroundings decide that. */
  private valueFor({ metric, firstBad }: MetricRegression, at: number, seenFrom = at): number | null {
    const run = this.runs[at];
    if (!run || !measureAlike(scored(firstBad), scored(run), metric)) return null;
    const nearby = (): RunSummary[] => this.runs.slice(Math.max(0, seenFrom - NEARBY_RUNS), seenFrom + NEARBY_RUNS + 1);
    const isApart =
      this.settings.takesTurns(at, firstBad.profile, seenFrom) ||
      (run.test !== firstBad.test && isOfOtherTest(firstBad, [firstBad, ...nearby()].sort(byPosition))(run));
    return isApart ? null : runValue(scored(run), metric);
  }

  /**
   * Whether the value is back at this run, and the runs after it bear that out. Until the detector's reference is back
   * at the old level too, it would take a relapse for a steady run, so a relapse undoes the recovery instead.
   */
  private recoversAt(regression: MetricRegression, from: number): boolean {
    const back: number[] = [];
    for (let at = from; at <= from + NEARBY_RUNS && back.length < LEVEL_RUNS; at++) {
      const value = this.valueFor(regression, at, from);
      if (value === null) continue;
      if (!isWorse(value, regression)) {
        back.push(value);
        continue;
      }
      const flagged = worseningIn(judgementOn(regression.metric, this.runs[at]));
      if (flagged && !isWorse(flagged.reference, regression)) break;
      if (back.length < RUNS_TO_SETTLE || shareRegained(value, regression) < 0.5) return false;
    }
    return back.length >= RUNS_TO_SETTLE || back.some((value) => shareRegained(value, regression) >= CLEAR_RETURN);
  }
}

function judgementOn(metric: string, judged?: { judgements: Judgement[] }): Judgement | undefined {
  return judged?.judgements.find((each) => each.metric === metric);
}

export function runRef({ id, build, commit, startedAt }: RunSummary): RunRef {
  return { runId: id, build, commit, startedAt };
}

/** The image, the serving settings and the dependencies. What one of the runs did not record is no difference. */
export function whatDiffers(
  base: Pick<RunSummary, "image" | "profile" | "env">,
  head: Pick<RunSummary, "image" | "profile" | "env">,
): Difference[] {
  const image =
    base.image && head.image && base.image !== head.image ? [{ key: "image", base: base.image, head: head.image }] : [];
  const prefixed = (prefix: string, found: Difference[]): Difference[] =>
    found.map((each) => ({ ...each, key: `${prefix}.${each.key}` }));
  const env = differences(base.env, head.env).filter((each) => each.base !== null && each.head !== null);
  return [...image, ...prefixed("profile", settingsConflicts(base.profile, head.profile)), ...prefixed("env", env)];
}

export function firstBadBuildOf(
  { lastGood, firstBad, recoveredIn }: Pick<MetricRegression, "lastGood" | "firstBad" | "recoveredIn">,
  repositoryUrl: string | null,
): FirstBadBuild {
  const [from, to] = [lastGood?.commit, firstBad.commit];
  const repository = repositoryUrl?.replace(/(?:\.git)?\/*$/, "");
  const commitRange =
    repository && from && to && from !== to
      ? `${repository}${/gitlab/i.test(repository) ? "/-" : ""}/compare/${encodeURIComponent(from)}...${encodeURIComponent(to)}`
      : null;
  return {
    lastGood: lastGood && runRef(lastGood),
    firstBad: runRef(firstBad),
    commitRange,
    differences: lastGood ? whatDiffers(lastGood, firstBad) : [],
    recoveredIn: recoveredIn && runRef(recoveredIn),
    changedSettings: lastGood ? settingsConflicts(lastGood.profile, firstBad.profile) : [],
    recoveredWith: recoveredIn ? settingsConflicts(firstBad.profile, recoveredIn.profile) : [],
  };
}
