import { partition } from "es-toolkit";
import type { CaseDrop } from "@/lib/domain/regressions/drop";
import type { Judgement, Worsening } from "@/lib/domain/regressions/judgement";
import type { FollowedRun } from "@/lib/domain/regressions/readings";
import { type MetricRegression, NEARBY_RUNS } from "@/lib/domain/regressions/regression";
import type { FirstBadBuild, RunRef } from "@/lib/domain/regressions/trends";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import { type Difference, differences, settingsConflicts } from "@/lib/domain/runs/serving-settings";
import { formatDate } from "@/lib/util/display";
import { measureAlike, runValue } from "./detector/headline";
import { judgeRun } from "./detector/judge";
import { LEVEL_RUNS, RUNS_TO_SETTLE } from "./detector/levels";
import { isOfOtherTest } from "./detector/other-tests";
import { areOfOneMode, byPosition } from "./detector/reference";
import { LEAST_NIGHTS_BEFORE } from "./drops/shapes";
import { toHistoryRun } from "./history-run";
import { buildOf, SettingsChanges } from "./settings-changes";

/** One run proves a recovery if it wins back this share of what was lost. One that only scrapes inside the limit does not. */
const CLEAR_RETURN = 0.75;

/** A loss of this many limits is plain in each run, so the case's own runs say when it is over. */
const PLAIN_LIMITS = 2;

const MOST_FLAGGED = 10;

/** A loss that its nights do not bear out as a drop is confirmed all the same, once it has lasted this long. */
const BUILDS_WITHOUT_DROP = 6;

/** Its day, where it has no build. */
export const buildName = ({ build, startedAt }: FollowedRun): string => build ?? formatDate(startedAt);

const scored = ({ metrics, gatedScore: score }: FollowedRun) => ({ metrics, score });

function worseningIn(judgement: Judgement | undefined): Worsening | undefined {
  if (judgement?.status !== "regressed") return undefined;
  const { value, reference, change, limit } = judgement;
  return reference === null || change === null || limit === null ? undefined : { value, reference, change, limit };
}

export function isWorse(value: number, { reference, change, limit }: Omit<Worsening, "value">): boolean {
  return Math.sign(change) * (value / reference - 1) > limit;
}

const shareRegained = (now: number, { value, reference }: Worsening): number => (now - value) / (reference - value);

const differInSettings = (a: FollowedRun, b: FollowedRun): boolean =>
  settingsConflicts(a.profile, b.profile).length > 0;

export const isDrift = ({ drop }: Pick<MetricRegression, "drop">): boolean => Boolean(drop?.driftIds.length);

function fromDrop({ value, reference, change, limit, recoveredAt, driftIds }: CaseDrop) {
  return { value, reference, change, limit, drop: { recoveredAt, driftIds } };
}

function isPlain({ value, driftIds }: CaseDrop, flagged: Worsening): boolean {
  return driftIds.length === 0 && isWorse(value, { ...flagged, limit: PLAIN_LIMITS * flagged.limit });
}

/** Whether a drop is from the same level as an open regression, and to no worse a level. */
function isPartOf(open: MetricRegression<FollowedRun>, drop: CaseDrop): boolean {
  const isFromSameLevel = Math.abs(drop.reference - open.reference) < Math.abs(drop.reference - drop.value) / 2;
  return drop.driftIds.length === 0 && isFromSameLevel && !isWorse(drop.value, { ...drop, reference: open.value });
}

/** The runs that count in one case, oldest first, through which each metric's regressions are followed. */
export class CaseHistory<Run extends FollowedRun> {
  private readonly settings: SettingsChanges<Run>;
  /** The detector has no history for new settings, so their first runs are held against the settings before them. */
  private readonly againstReplaced = new Map<Run, { lastGood: Run; judgements: Judgement[] }>();

  /** The runs before the index `start` are only looked back at. */
  constructor(
    private readonly runs: Run[],
    private readonly drops: CaseDrop[],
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
    const flagged = [...this.runs.slice(this.start), ...this.againstReplaced.values()].flatMap(({ judgements }) =>
      judgements.filter(({ status }) => status === "regressed"),
    );
    return [...flagged, ...this.drops].map(({ metric }) => metric);
  }

  /**
   * A lasting drop is flagged on several nights until the reference follows it, and is still one regression. It ends
   * only when the value is back, however far the reference has moved. `standing` are those that were open at the start.
   */
  follow(metric: string, standing: MetricRegression<Run>[] = []) {
    const regressions = standing.map((each): MetricRegression<Run> => ({ ...each, recoveredIn: null }));
    const regressionOfRun = new Map<string, MetricRegression<Run>>();
    const onceConfirmedIn = new Map<MetricRegression<Run>, Run>();
    const drops = this.drops.filter((drop) => drop.metric === metric);
    for (const [at, run] of this.runs.entries()) {
      if (at < this.start || runValue(scored(run), metric) === null) continue;
      const open = regressions.filter((each) => !each.recoveredIn && this.valueFor(each, at) !== null);
      for (const each of open) if (this.recoversAt(each, at, drops)) each.recoveredIn = run;
      const current = open.findLast(({ recoveredIn }) => !recoveredIn);
      const begun = this.beginningAt(at, run, metric, current, drops);
      if (begun) regressions.push(begun);
      const worse = [...open.filter(({ recoveredIn }) => !recoveredIn), ...(begun ? [begun] : [])];
      const own = worse.at(-1);
      if (own) regressionOfRun.set(run.id, own);
      const ownOf = ({ firstBadAt }: CaseDrop) => worse.findLast(({ firstBad }) => firstBad.position <= firstBadAt);
      const [passed, shown] = partition(
        drops.filter(({ confirmedInId }) => confirmedInId === run.id),
        ({ isSudden, recoveredAt }) => isSudden && recoveredAt !== null,
      ).map((some) => some.map(ownOf));
      for (const each of worse) {
        if (!each.confirmedIn && (shown?.includes(each) || this.hasLasted(each, at))) each.confirmedIn = run;
        if (passed?.includes(each) && !onceConfirmedIn.has(each)) onceConfirmedIn.set(each, run);
      }
    }
    // A case that stays down after the rest of its sweep is back must show by itself that it has lasted.
    for (const [each, run] of onceConfirmedIn) if (each.recoveredIn) each.confirmedIn ??= run;
    return { regressions, regressionOfRun };
  }

  private before(at: number): Run[] {
    return this.runs.slice(Math.max(0, at - NEARBY_RUNS), at);
  }

  private beginningAt(
    at: number,
    run: Run,
    metric: string,
    current: MetricRegression<Run> | undefined,
    drops: CaseDrop[],
  ): MetricRegression<Run> | undefined {
    const replaced = this.againstReplaced.get(run);
    const [own, withSettings] = [run, replaced].map((each) => worseningIn(judgementOn(metric, each)));
    const flagged = own ?? withSettings;
    const drop = drops.find(({ isSudden, firstBadId }) => !isSudden && firstBadId === run.id);
    const continues = current && !(own && differInSettings(current.firstBad, run));
    const isNewDrop = drop && !(continues && isPartOf(current, drop));
    const isNewFlag = flagged && !(continues && !isWorse(flagged.value, { ...flagged, reference: current.value }));
    const found = isNewDrop && !(isNewFlag && isPlain(drop, flagged)) ? fromDrop(drop) : isNewFlag && flagged;
    if (!found) {
      if (flagged && current && current.flagged.length < MOST_FLAGGED) {
        const { id, position } = run;
        current.flagged = [...current.flagged, { id, position, build: buildName(run), value: flagged.value }];
      }
      return undefined;
    }
    const isApart = isOfOtherTest(run, [...this.before(at), run]);
    const isAlike = (other: Run): boolean =>
      runValue(scored(other), metric) !== null &&
      !differInSettings(other, run) &&
      !isApart(other) &&
      areOfOneMode(other, run);
    const lastGood = (found === withSettings ? replaced?.lastGood : this.before(at).findLast(isAlike)) ?? null;
    // No drop is sought in a score, across new settings, or in a history of a few nights.
    const basis = judgementOn(metric, run)?.basis ?? 0;
    const awaitsDrop = metric !== SCORE_KEY && found !== withSettings && basis >= LEAST_NIGHTS_BEFORE;
    const buildsToConfirm = awaitsDrop ? BUILDS_WITHOUT_DROP : RUNS_TO_SETTLE;
    return {
      ...found,
      metric,
      lastGood,
      firstBad: run,
      recoveredIn: null,
      confirmedIn: null,
      buildsToConfirm,
      flagged: [],
    };
  }

  /** Whether every run of the last few builds was beyond its limit. */
  private hasLasted(regression: MetricRegression<Run>, now: number): boolean {
    if (regression.drop) return false;
    const builds = new Set<string>();
    const needed = regression.buildsToConfirm;
    for (let at = now; at >= now - NEARBY_RUNS && builds.size < needed; at--) {
      const run = this.runs[at];
      if (!run || run.position < regression.firstBad.position) break;
      const value = this.valueFor(regression, at, now);
      if (value === null) continue;
      if (!isWorse(value, regression)) return false;
      builds.add(buildOf(run));
    }
    // A case that is repeated so often has no three builds in sight.
    const isLong = (this.runs[now - NEARBY_RUNS]?.position ?? "") >= regression.firstBad.position;
    return builds.size >= needed || isLong;
  }

  /** Null where the run says nothing of the regression. `seenFrom` is the run whose surroundings decide that. */
  private valueFor({ metric, firstBad }: MetricRegression<Run>, at: number, seenFrom = at): number | null {
    const run = this.runs[at];
    if (!run || !measureAlike(scored(firstBad), scored(run), metric)) return null;
    const nearby = (): Run[] => this.runs.slice(Math.max(0, seenFrom - NEARBY_RUNS), seenFrom + NEARBY_RUNS + 1);
    const isApart =
      !areOfOneMode(run, firstBad) ||
      this.settings.takesTurns(at, firstBad.profile, seenFrom) ||
      (run.test !== firstBad.test && isOfOtherTest(firstBad, [firstBad, ...nearby()].sort(byPosition))(run));
    return isApart ? null : runValue(scored(run), metric);
  }

  /**
   * Whether the value is back at this run, and the runs after it bear that out. Until the detector's reference is back
   * at the old level too, it would take a relapse for a steady run, so a relapse undoes the recovery instead.
   */
  private recoversAt(regression: MetricRegression<Run>, from: number, drops: CaseDrop[]): boolean {
    const [run, { drop, firstBad }] = [this.runs[from], regression];
    // Nothing follows a drop into other settings, so there the case's own runs decide.
    if (drop && run && !differInSettings(firstBad, run))
      return drop.recoveredAt !== null && run.position >= drop.recoveredAt;
    const back: number[] = [];
    for (let at = from; at <= from + NEARBY_RUNS && back.length < LEVEL_RUNS; at++) {
      const value = this.valueFor(regression, at, from);
      if (value === null) continue;
      const next = at > from && drops.find((each) => !each.isSudden && each.firstBadId === this.runs[at]?.id);
      if (next && !isWorse(next.reference, regression)) break;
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

export function runRef({ id, build, commit, startedAt }: FollowedRun): RunRef {
  return { runId: id, build, commit, startedAt };
}

/** The image, the serving settings and the dependencies. What one of the runs did not record is no difference. */
export function whatDiffers(
  base: Pick<FollowedRun, "image" | "profile" | "env">,
  head: Pick<FollowedRun, "image" | "profile" | "env">,
): Difference[] {
  const image =
    base.image && head.image && base.image !== head.image ? [{ key: "image", base: base.image, head: head.image }] : [];
  const prefixed = (prefix: string, found: Difference[]): Difference[] =>
    found.map((each) => ({ ...each, key: `${prefix}.${each.key}` }));
  const env = differences(base.env, head.env).filter((each) => each.base !== null && each.head !== null);
  return [...image, ...prefixed("profile", settingsConflicts(base.profile, head.profile)), ...prefixed("env", env)];
}

export function firstBadBuildOf(
  regression: Pick<MetricRegression<FollowedRun>, "lastGood" | "firstBad" | "recoveredIn" | "confirmedIn" | "drop">,
  repositoryUrl: string | null,
): FirstBadBuild {
  const { lastGood, firstBad, recoveredIn, confirmedIn } = regression;
  const [from, to] = [lastGood?.commit, firstBad.commit];
  const repository = repositoryUrl?.replace(/(?:\.git)?\/*$/, "");
  const commitRange =
    repository && from && to && from !== to
      ? `${repository}${/gitlab/i.test(repository) ? "/-" : ""}/compare/${encodeURIComponent(from)}...${encodeURIComponent(to)}`
      : null;
  return {
    lastGood: lastGood && runRef(lastGood),
    firstBad: runRef(firstBad),
    confirmed: confirmedIn !== null,
    confirmedIn: confirmedIn && runRef(confirmedIn),
    drift: isDrift(regression),
    commitRange,
    differences: lastGood ? whatDiffers(lastGood, firstBad) : [],
    recoveredIn: recoveredIn && runRef(recoveredIn),
    changedSettings: lastGood ? settingsConflicts(lastGood.profile, firstBad.profile) : [],
    recoveredWith: recoveredIn ? settingsConflicts(firstBad.profile, recoveredIn.profile) : [],
  };
}
