import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import { countsFor } from "@/lib/domain/runs/counting";
import type { SettingsMap } from "@/lib/domain/runs/fields";
import { profileKey } from "@/lib/domain/runs/serving-settings";
import { compareText } from "@/lib/util/text";
import { isOfOtherTest, type Tested } from "./other-tests";
import { whyShortened } from "./shortened";

/** A judgement needs only this many of the latest earlier candidates of each set of serving settings, "none recorded" being one. */
export const HISTORY_WINDOW = 40;

type Placed = Pick<HistoryRun, "id" | "position">;

export function byPosition(a: Placed, b: Placed): number {
  return compareText(a.position, b.position) || compareText(a.id, b.id);
}

type Judged = Pick<HistoryRun, "judgedWith">;

export const areOfOneMode = (a: Judged, b: Judged): boolean =>
  (a.judgedWith?.mode ?? "") === (b.judgedWith?.mode ?? "");

/** What a run is held against. */
export interface Reference {
  /** Full-size candidates with the run's test and serving settings, oldest first. */
  runs: HistoryRun[];
  cutDown: string | null;
  /** How many candidates had those settings, shortened ones included. */
  candidates: number;
  /** The settings that the case last ran with, when the run's are others. */
  switchedFrom: SettingsMap | null;
  /** Whether a run of the case is of another test or mode. */
  isApart(other: Tested & Pick<HistoryRun, "judgedWith">): boolean;
}

/** The usual history, in which nothing is shortened, is told without holding each run against all before it. */
function areOfOneSize(runs: HistoryRun[]): boolean {
  const [first] = runs;
  return runs.every(
    (run) =>
      run.requests === first?.requests &&
      run.score?.samples === first.score?.samples &&
      run.score?.limit === undefined &&
      whyShortened(run, []) === null,
  );
}

/** Each run is measured against the full ones before it, so smoke runs never become the norm by outnumbering them. */
function fullSized(runs: HistoryRun[]): HistoryRun[] {
  const full: HistoryRun[] = [];
  for (const run of runs) if (whyShortened(run, full) === null) full.push(run);
  return full;
}

function isWrittenAlike(a: SettingsMap, b: SettingsMap): boolean {
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => a[key] === b[key]);
}

/** The candidates of one case, added oldest first, from which the reference of a later run is drawn. */
export class Candidates {
  private readonly bySettings = new Map<string, HistoryRun[]>();
  private lastKeyed: { key: string; profile: SettingsMap } | null = null;
  private latest: { key: string; profile: SettingsMap } | null = null;
  /** Runs with no settings are taken to share those in force, and are forgotten when they change. */
  private unrecorded: HistoryRun[] = [];

  add(run: HistoryRun): void {
    if (!countsFor("history", run)) return;
    const key = this.keyOf(run.profile);
    if (key === "") {
      this.unrecorded.push(run);
      return;
    }
    if (this.latest && this.latest.key !== key) this.unrecorded = [];
    this.latest = { key, profile: run.profile };
    const runs = this.bySettings.get(key) ?? [];
    runs.push(run);
    this.bySettings.set(key, runs);
  }

  referenceFor(run: HistoryRun): Reference {
    const key = this.keyOf(run.profile) || (this.latest?.key ?? "");
    const switchedFrom = this.latest && this.latest.key !== key ? this.latest.profile : null;
    const recorded = (this.bySettings.get(key) ?? []).slice(-HISTORY_WINDOW);
    const window = recorded.concat(switchedFrom ? [] : this.unrecorded.slice(-HISTORY_WINDOW));
    // Each of the two is in order already.
    if (recorded.length > 0 && window.length > recorded.length)
      window.sort(byPosition).splice(0, window.length - HISTORY_WINDOW);
    const isUniform = areOfOneSize([...window, run]);
    const full = isUniform ? window : fullSized(window);
    const isOtherTest = isOfOtherTest(run, [...full, run]);
    const isApart: Reference["isApart"] = (other) => !areOfOneMode(run, other) || isOtherTest(other);
    // A history that opens with smoke runs shows them as such only once a full run comes.
    const runs = full.filter((earlier) => !isApart(earlier) && (isUniform || whyShortened(earlier, [run]) === null));
    return { runs, cutDown: whyShortened(run, full), candidates: window.length, switchedFrom, isApart };
  }

  private keyOf(profile: SettingsMap): string {
    // Nearly every run has the settings of the one before it.
    if (!this.lastKeyed || !isWrittenAlike(this.lastKeyed.profile, profile))
      this.lastKeyed = { profile, key: profileKey(profile) };
    return this.lastKeyed.key;
  }
}

/** `history` is in any order; only runs at earlier positions than `run` count. */
export function referenceOf(run: HistoryRun, history: HistoryRun[]): Reference {
  const candidates = new Candidates();
  const earlier = history.filter((other) => other.position < run.position && other.id !== run.id);
  for (const other of earlier.sort(byPosition)) candidates.add(other);
  return candidates.referenceFor(run);
}
