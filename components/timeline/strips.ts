/** What a timeline has to draw, whether of one run or of several. */
import { DASHES } from "@/components/charts/series";
import type { Track } from "@/components/charts/tracks";
import type { SeriesName } from "@/lib/domain/runs/series-names";
import type { Bucket, Timeline } from "@/lib/domain/runs/timeline";
import { SERIES, seriesOf } from "@/lib/domain/runs/timeline-series";
import { isPresent } from "@/lib/util/collections";

export interface Strip {
  title: string;
  unit: string;
  /** A fixed top for the axis. */
  most?: number;
  tracks: Track[];
}

export type Values = (number | null)[];

export function trackOf(timeline: Timeline, values: Values, look: Omit<Track, "points">): Track {
  const points = timeline.buckets.map(({ at }, index): Track["points"][number] => [at, values[index] ?? null]);
  return { ...look, points, reach: timeline.stepSeconds / 2 };
}

const scaled = (values: Values, factor: number): Values =>
  values.map((value) => (value === null ? null : value * factor));

export const columnOf = ({ buckets }: Timeline, key: keyof Bucket): Values => buckets.map((bucket) => bucket[key]);

/** Two runs have steps of different lengths, so a count is drawn by the second. */
export const rateOf = (timeline: Timeline, key: keyof Bucket): Values =>
  scaled(columnOf(timeline, key), 1 / timeline.stepSeconds);

/** How a server's series is drawn: a fraction in percent, and a count by the second. */
export function seriesStrip(name: SeriesName): Omit<Strip, "tracks"> & { drawn(of: Timeline, values: Values): Values } {
  const { label: title, unit } = SERIES[name];
  if (unit === "fraction") return { title, unit: "%", most: 100, drawn: (_of, values) => scaled(values, 100) };
  if (name === "preemptions")
    return { title, unit: "per s", drawn: (of, values) => scaled(values, 1 / of.stepSeconds) };
  return { title, unit, drawn: (_of, values) => values };
}

export const workersIn = (timeline: Timeline, name: SeriesName): { worker: string; values: Values }[] =>
  seriesOf(timeline).filter((each) => each.name === name);

/** Without tracks that have no value, or strips that have no track. */
export function withValues<Own extends Strip>(strips: Own[]): Own[] {
  return strips
    .map((strip) => ({ ...strip, tracks: strip.tracks.filter(({ points }) => points.some(([, y]) => isPresent(y))) }))
    .filter(({ tracks }) => tracks.length > 0);
}

export const endOf = ({ buckets, stepSeconds }: Timeline): number => buckets.length * stepSeconds;

/** The first three series colours come last, since readers know them as hardware. */
const WORKER_COLORS = ["var(--accent)", ...[3, 5, 7, 6, 2, 1, 0].map((place) => `var(--series-${place})`)];

/** A worker looks the same in every strip. */
export function workerLook(worker: string, workers: string[]): Omit<Track, "points"> {
  const place = workers.indexOf(worker);
  const dash = DASHES[Math.floor(place / WORKER_COLORS.length) % DASHES.length];
  return { label: worker, color: WORKER_COLORS[place % WORKER_COLORS.length] ?? "", dash };
}
