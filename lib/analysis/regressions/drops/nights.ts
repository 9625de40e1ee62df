/** Lines a sweep's runs up by night: one build, tested at one go. */
import { byPosition, Candidates } from "@/lib/analysis/regressions/detector/reference";
import type { DropMember, SweepRun } from "@/lib/domain/regressions/drop";
import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import { timesIn } from "@/lib/domain/runs/position";
import { profileKey } from "@/lib/domain/runs/serving-settings";
import { groupBy } from "@/lib/util/collections";
import { DAY_MS } from "@/lib/util/display";
import { compareText } from "@/lib/util/text";

const DATE_LENGTH = "2026-01-01".length;

/** A case that ran within this long of the sweep's previous run is still part of it. */
const RECENT_MS = 7 * DAY_MS;

/** Some teams keep one build name for weeks, so this counts the days since the build was first tested. */
function daysIntoBuild(position: string): number {
  const { buildFirstAt, startedAt } = timesIn(position);
  return Math.round((Date.parse(startedAt) - Date.parse(buildFirstAt)) / DAY_MS);
}

/** Each run is asked for its night on every later night of its window. */
const nightKeys = new WeakMap<HistoryRun, string>();

/** A build whose runs pass midnight is one night. Runs with no build go by their day. */
function nightOf(run: HistoryRun): string {
  const known = nightKeys.get(run);
  if (known) return known;
  const { build, position } = run;
  const key = build ? `${timesIn(position).buildFirstAt} ${daysIntoBuild(position)}` : position.slice(0, DATE_LENGTH);
  nightKeys.set(run, key);
  return key;
}

/** A position that is no later than the first run of this one's night, and that cuts no other night in two. */
export function startOfNight(position: string): string {
  const days = daysIntoBuild(position);
  if (!(days > 0)) return position.slice(0, DATE_LENGTH);
  const { buildFirstAt } = timesIn(position);
  return buildFirstAt + new Date(Date.parse(buildFirstAt) + (days - 0.5) * DAY_MS).toISOString();
}

/** The runs of one case that can be held against one another, up to a night. */
export interface Track {
  latest: SweepRun;
  nights: Map<string, HistoryRun[]>;
  key: DropMember["track"];
  follows(member: DropMember): boolean;
}

export interface Night {
  /** The position of its last run. */
  at: string;
  tracks: Track[];
  /** How many cases the sweep has these days, whether or not they ran on this night. */
  usualCases: number;
}

const keyOf = ({ profile, test, judgedWith }: HistoryRun): Track["key"] => ({
  settings: profileKey(profile),
  test: test ?? null,
  mode: judgedWith?.mode ?? "",
});

function trackOf(repeats: SweepRun[], candidates: Candidates): Track[] {
  const full = repeats.map((run) => ({ run, ...candidates.referenceFor(run) })).filter(({ cutDown }) => !cutDown);
  const last = full.at(-1);
  if (!last) return [];
  const key = keyOf(last.run);
  const follows = ({ caseId, track, firstBadAt }: DropMember): boolean =>
    caseId === last.run.caseId &&
    (!track.settings || !key.settings || track.settings === key.settings) &&
    !last.isApart({ test: track.test, position: firstBadAt, judgedWith: { mode: track.mode } });
  return [{ latest: last.run, nights: groupBy([...last.runs, ...full.map(({ run }) => run)], nightOf), key, follows }];
}

/** `runs` are a sweep's candidates from `since` on, and the window of each case before that. */
export function* nightsOf(runs: SweepRun[], since: string): Generator<Night> {
  const cases = new Map(runs.map(({ caseId }) => [caseId, new Candidates()]));
  const lastRan = new Map<string, number>();
  const remember = (run: SweepRun): void => {
    cases.get(run.caseId)?.add(run);
    lastRan.set(run.caseId, Date.parse(timesIn(run.position).startedAt));
  };
  const sorted = runs.toSorted(byPosition);
  sorted.filter(({ position }) => position < since).forEach(remember);
  const later = sorted.filter(({ position }) => position >= since);
  for (const night of groupBy(later, nightOf).values()) {
    // Runs that started together are ordered by their ids, which depend on how they came.
    const tracks = [...groupBy(night, (run) => JSON.stringify([run.caseId, keyOf(run)]))]
      .sort(([a], [b]) => compareText(a, b))
      .flatMap(([, repeats]) => trackOf(repeats, cases.get(repeats[0]?.caseId ?? "") ?? new Candidates()));
    const previous = Math.max(...lastRan.values());
    const recent = [...lastRan.values()].filter((time) => time >= previous - RECENT_MS).length;
    yield { at: night.at(-1)?.position ?? since, tracks, usualCases: Math.max(recent, tracks.length) };
    night.forEach(remember);
  }
}
