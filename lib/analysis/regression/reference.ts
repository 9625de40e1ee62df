import type { SettingsMap } from "@/lib/domain/fields";
import type { HistoryRun } from "@/lib/domain/judgement";
import { profileKey } from "@/lib/domain/profile";
import { isSound } from "@/lib/domain/soundness";
import { compareText } from "@/lib/domain/text";
import { cutDownReason } from "./cut-down";

export const MAIN_BRANCHES: string[] = ["main", "master"];

/** A judgement needs only this many of the latest earlier candidates of each profile, "none recorded" being one. */
export const HISTORY_WINDOW = 40;

/** What keeps a run from shaping a reference, as far as can be told without its history. */
export function barOf(
  run: Pick<HistoryRun, "setAside" | "verdict" | "branch">,
): "set-aside" | "verdict" | "branch" | null {
  if (run.setAside) return "set-aside";
  if (!isSound(run)) return "verdict";
  return MAIN_BRANCHES.includes(run.branch) ? null : "branch";
}

export function isCandidate(run: HistoryRun): boolean {
  return barOf(run) === null;
}

export function byStart(a: HistoryRun, b: HistoryRun): number {
  return a.startedAt - b.startedAt || compareText(a.id, b.id);
}

/** What a run is held against. */
export interface Reference {
  /** Full-size candidates of the run's profile, oldest first. */
  runs: HistoryRun[];
  cutDown: string | null;
  /** How many candidates of the profile there were, cut-down ones included. */
  candidates: number;
  /** The profile that the case last ran with, when the run's is another. */
  switchedFrom: SettingsMap | null;
}

/** The usual history, in which nothing is cut down, is told without holding each run against all before it. */
function areOfOneSize(runs: HistoryRun[]): boolean {
  const [first] = runs;
  return runs.every(
    (run) =>
      run.requests === first?.requests &&
      run.score?.samples === first.score?.samples &&
      run.score?.limit === undefined &&
      cutDownReason(run, []) === null,
  );
}

/** Each run is measured against the full ones before it, so smoke runs never become the norm by outnumbering them. */
function fullSized(runs: HistoryRun[]): HistoryRun[] {
  if (areOfOneSize(runs)) return runs;
  const full: HistoryRun[] = [];
  for (const run of runs) if (cutDownReason(run, full) === null) full.push(run);
  return full;
}

function isWrittenAlike(a: SettingsMap, b: SettingsMap): boolean {
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => a[key] === b[key]);
}

/** The candidates of one case, added oldest first, from which the reference of a later run is drawn. */
export class Candidates {
  private readonly byProfile = new Map<string, HistoryRun[]>();
  private lastKeyed: { key: string; profile: SettingsMap } | null = null;
  private latest: { key: string; profile: SettingsMap } | null = null;
  /** Runs with no settings are taken to share the profile in force, and are forgotten when it changes. */
  private unrecorded: HistoryRun[] = [];

  add(run: HistoryRun): void {
    if (!isCandidate(run)) return;
    const key = this.keyOf(run.profile);
    if (key === "") {
      this.unrecorded.push(run);
      return;
    }
    if (this.latest && this.latest.key !== key) this.unrecorded = [];
    this.latest = { key, profile: run.profile };
    const runs = this.byProfile.get(key) ?? [];
    runs.push(run);
    this.byProfile.set(key, runs);
  }

  referenceFor(run: HistoryRun): Reference {
    const key = this.keyOf(run.profile) || (this.latest?.key ?? "");
    const switchedFrom = this.latest && this.latest.key !== key ? this.latest.profile : null;
    const window = (this.byProfile.get(key) ?? [])
      .slice(-HISTORY_WINDOW)
      .concat(switchedFrom ? [] : this.unrecorded.slice(-HISTORY_WINDOW))
      .sort(byStart)
      .slice(-HISTORY_WINDOW);
    const full = fullSized(window);
    // A history that opens with smoke runs shows them as such only once a full run comes.
    const runs = full.filter((earlier) => cutDownReason(earlier, [run]) === null);
    return { runs, cutDown: cutDownReason(run, full), candidates: window.length, switchedFrom };
  }

  private keyOf(profile: SettingsMap): string {
    // Nearly every run has the settings of the one before it.
    if (!this.lastKeyed || !isWrittenAlike(this.lastKeyed.profile, profile))
      this.lastKeyed = { profile, key: profileKey(profile) };
    return this.lastKeyed.key;
  }
}

/** `history` is in any order; only runs that started before `run` count. */
export function referenceOf(run: HistoryRun, history: HistoryRun[]): Reference {
  const candidates = new Candidates();
  const earlier = history.filter((other) => other.startedAt < run.startedAt && other.id !== run.id);
  for (const other of earlier.sort(byStart)) candidates.add(other);
  return candidates.referenceFor(run);
}
