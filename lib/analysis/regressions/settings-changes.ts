/** Tells a change of serving settings from sets of them that take turns in one case. Only a change joins their runs. */

import type { FollowedRun } from "@/lib/domain/regressions/readings";
import { NEARBY_RUNS } from "@/lib/domain/regressions/regression";
import type { SettingsMap } from "@/lib/domain/runs/fields";
import { profileKey } from "@/lib/domain/runs/serving-settings";
import { formatDate } from "@/lib/util/display";

/** Settings that ran this many builds in a row are the case's own, and not a turn among others. */
const BUILDS_TO_SETTLE = 3;

/** Some teams keep one build name for weeks. */
export const buildOf = ({ id, build, startedAt }: FollowedRun): string => `${build ?? id} ${formatDate(startedAt)}`;

/** Runs in a row with the same settings. */
interface Turn<Run> {
  key: string;
  builds: Set<string>;
  last: Run;
}

const isSettled = ({ builds }: Turn<unknown>): boolean => builds.size >= BUILDS_TO_SETTLE;

export class SettingsChanges<Run extends FollowedRun> {
  private readonly keys: string[];
  private readonly isMixed: boolean;

  /** `runs` are one case's, oldest first. They are asked about by their index. */
  constructor(private readonly runs: Run[]) {
    this.keys = runs.map(({ profile }) => profileKey(profile));
    this.isMixed = new Set(this.keys.filter(Boolean)).size > 1;
  }

  /** The last run of the settings that this run's have just replaced. */
  replacedBy(at: number): Run | undefined {
    if (!this.isMixed || !this.keys[at]) return undefined;
    const settled = this.turnsIn(at - NEARBY_RUNS, at).findLast(isSettled);
    return settled && settled.key !== this.keys[at] && !this.takesTurns(at, settled.last.profile)
      ? settled.last
      : undefined;
  }

  /** Whether this run's settings and `other` are two sets that are both in use around the run `seenFrom`. */
  takesTurns(at: number, other: SettingsMap, seenFrom = at): boolean {
    const [run, own] = [this.runs[at], this.keys[at]];
    if (!run || !own) return false;
    const key = profileKey(other);
    if (!key || own === key) return false;
    const turns = this.turnsIn(seenFrom - NEARBY_RUNS, seenFrom + NEARBY_RUNS + 1);
    const comesAndGoes = (which: string): boolean =>
      turns.filter((turn) => turn.key === which && !isSettled(turn)).length > 1;
    return turns.some((turn) => turn.key === key && turn.builds.has(buildOf(run))) || [own, key].some(comesAndGoes);
  }

  /** A run that recorded no settings interrupts no turn. */
  private turnsIn(from: number, to: number): Turn<Run>[] {
    const turns: Turn<Run>[] = [];
    for (let at = Math.max(0, from); at < to; at++) {
      const [last, key, turn] = [this.runs[at], this.keys[at], turns.at(-1)];
      if (!last || !key) continue;
      if (turn?.key === key) Object.assign(turn, { last }).builds.add(buildOf(last));
      else turns.push({ key, last, builds: new Set([buildOf(last)]) });
    }
    return turns;
  }
}
