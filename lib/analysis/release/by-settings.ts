/** A case's runs under each set of serving settings. A run that records none contradicts none. */
import { uniqBy } from "es-toolkit";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import { counts, countsFor } from "@/lib/domain/runs/counting";
import {
  describeDifference,
  hasServingSettings,
  profileKey,
  settingsConflicts,
} from "@/lib/domain/runs/serving-settings";
import { listInWords } from "@/lib/util/text";
import type { Sides } from "./metrics";
import { isOwed } from "./references";

export const recordsSettings = (run: ReleaseRun): boolean => hasServingSettings(run.profile);
export const settingsAgree = (a: ReleaseRun, b: ReleaseRun): boolean =>
  settingsConflicts(a.profile, b.profile).length === 0;

/** A run for each set that these runs have, or none if they record none. */
function oneOfEach(runs: ReleaseRun[]): ReleaseRun[] {
  return uniqBy(runs.filter(recordsSettings), ({ profile }) => profileKey(profile));
}

/** A head that records no settings is taken to have the base's latest. */
function setsOfHead({ base, head }: Sides): ReleaseRun[] {
  const own = oneOfEach(head);
  return own.length > 0 ? own : base.filter(recordsSettings).slice(-1);
}

/** The two sides under each set that the head ran with. */
export function bySettings({ base, head }: Sides): Sides[] {
  const sets = setsOfHead({ base, head });
  if (sets.length === 0) return [{ base, head }];
  return sets.map((set) => {
    const fitting = base.filter((run) => settingsAgree(set, run));
    // Once the base has said what its settings are, its runs that do not say vouch for no others.
    const vouched = !base.some(recordsSettings) || fitting.some(recordsSettings);
    return { base: vouched ? fitting : [], head: head.filter((run) => settingsAgree(set, run)) };
  });
}

/** A run for each set of the base that none of these runs of the head stands for. */
export function settingsNotRun(base: ReleaseRun[], head: ReleaseRun[]): ReleaseRun[] {
  const owed = oneOfEach(base.filter(isOwed));
  if (owed.length < 2) return [];
  const references = base.filter(counts("baseline"));
  const ran = setsOfHead({ base: references, head });
  // A crash may have recorded only some of its settings, so it is another set only by a value that differs.
  const contradicts = (a: ReleaseRun, b: ReleaseRun): boolean =>
    settingsConflicts(a.profile, b.profile).some((each) => each.base !== null && each.head !== null);
  const isAmong = (set: ReleaseRun, runs: ReleaseRun[]): boolean =>
    runs.some((run) => recordsSettings(run) && settingsAgree(set, run));
  return owed.filter(
    (set) =>
      !isAmong(set, ran) &&
      (countsFor("baseline", set) || isAmong(set, references) || ran.every((run) => contradicts(set, run))),
  );
}

export function settingsChange(base: ReleaseRun[], head: ReleaseRun[]): string {
  const latest = (runs: ReleaseRun[]): ReleaseRun["profile"] => runs.findLast(recordsSettings)?.profile ?? {};
  return listInWords(settingsConflicts(latest(base), latest(head)).map(describeDifference), 6);
}

/** A set, by what tells it from the others among `runs`. */
export function nameOfSettings(set: ReleaseRun, runs: ReleaseRun[]): string {
  const own = runs.flatMap(({ profile }) => settingsConflicts(set.profile, profile));
  const named = uniqBy(own, ({ key }) => key).map(({ key, base }) => `${key} ${base ?? "unset"}`);
  return listInWords(named, 6);
}
