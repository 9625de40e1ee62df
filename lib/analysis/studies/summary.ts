/** What a workload's curves show, in words. Curves are compared only where they were run alike. */
import { maxBy, minBy, sortBy, uniq } from "es-toolkit";
import { areApart, type Reading, usualNoise } from "@/lib/analysis/explore/noise";
import { dimensionOrMetric } from "@/lib/domain/explore/values";
import { amountOf, inSentence } from "@/lib/domain/explore/words";
import type { Dimension } from "@/lib/domain/runs/dimensions";
import { metricInfo, SCORE_KEY } from "@/lib/domain/runs/metrics";
import type { Measure, StudyCurve, StudyPoint } from "@/lib/domain/studies/study";
import { groupBy } from "@/lib/util/collections";
import { formatCount, formatPercent, plural } from "@/lib/util/display";
import { capitalised, listInWords } from "@/lib/util/text";

interface Entry extends Measure {
  curve: StudyCurve;
  point: StudyPoint;
}

const nameOf = (metric: string): string => inSentence(metricInfo(metric).label);
const isLower = (metric: string): boolean => metricInfo(metric).better === "lower";
const extremeOf = (metric: string): string => `the ${isLower(metric) ? "lowest" : "highest"} ${nameOf(metric)}`;

const withUnit = (metric: string, value: number): string => amountOf(dimensionOrMetric(metric), value);

export function placeInWords({ key, label, type }: Dimension, place: number): string {
  if (key === "gpus") return plural(place, "GPU");
  if (key === "requestRate") return `${place} ${place === 1 ? "request" : "requests"}/s`;
  return type === "mixed" ? `${label}=${place}` : `${inSentence(label)} ${place}`;
}

/** Beside another curve, it leaves out what the two share. A name such as `on` is quoted, so that it reads as one. */
function called({ curve }: Pick<Entry, "curve">, beside?: Entry): string {
  const parts = curve.label.split(" · ");
  const others = beside?.curve.label.split(" · ") ?? [];
  const own = parts.filter((part) => !others.includes(part));
  const name = (parts.length === others.length && own.length > 0 ? own : parts).join(" · ");
  return /^(?:on|off|yes|no|none|before|after|with|without|default|new|old)$/i.test(name) ? `“${name}”` : name;
}

/** The best first. */
function entriesOf(curves: StudyCurve[], metric: string): Entry[] {
  const entries = curves.flatMap((curve) =>
    curve.points.flatMap((point) => (point.metrics[metric] ? [{ ...point.metrics[metric], curve, point }] : [])),
  );
  return sortBy(entries, [({ median }) => (isLower(metric) ? median : -median)]);
}

function isAhead(a: Entry, b: Entry, metric: string): boolean {
  const readingOf = (each: Entry): Reading => ({ ...each, repeats: each.point.runIds.length });
  return areApart(readingOf(a), readingOf(b), usualNoise(isLower(metric)));
}

/** Of the entries at one place, the first if it is clear of every other. */
function leaderOf([first, ...others]: Entry[], metric: string): Entry | undefined {
  return first && others.length > 0 && others.every((other) => isAhead(first, other, metric)) ? first : undefined;
}

function gapInWords(metric: string, best: Entry, next: Entry): string {
  const ratio = best.median / next.median;
  const name = called(next, best);
  if (metric === SCORE_KEY || !(ratio > 0.5 && Number.isFinite(ratio)))
    return `${withUnit(metric, best.median)} against ${withUnit(metric, next.median)} for ${name}`;
  if (ratio > 2) return `${ratio.toFixed(ratio < 10 ? 1 : 0)}× that of ${name}`;
  const share = Math.abs(ratio - 1);
  return `${formatPercent(Number(share.toFixed(share < 0.1 ? 3 : 2)))} ${ratio < 1 ? "below" : "above"} ${name}`;
}

/** With no axis, all the curves meet at one place. A point that lacks the axis is at none. */
function placesOf(curves: StudyCurve[], metric: string): [number | null, Entry[]][] {
  const places = groupBy(entriesOf(curves, metric), ({ point }) => point.x);
  return sortBy(
    [...places].filter(
      ([place, entries]) => (places.size === 1 || place !== null) && uniq(entries.map(({ curve }) => curve)).length > 1,
    ),
    [([place]) => -(place ?? 0)],
  );
}

function aloneInWords(entries: Entry[], metric: string, x: Dimension | null): string | null {
  const placed = entries.filter(({ point }) => x && point.x !== null);
  const [best] = entries;
  const [from, to] = [minBy, maxBy].map((end) => end(placed, ({ point }) => point.x ?? 0));
  if (!best) return null;
  const name = capitalised(nameOf(metric));
  if (!x || !from || !to || from === to) return `${name} is ${withUnit(metric, best.median)}`;
  const at = ({ median, point }: Entry): string => `${withUnit(metric, median)} at ${placeInWords(x, point.x ?? 0)}`;
  const [peak = to] = placed;
  // The last point of a sweep that is still rising is no peak.
  return !isLower(metric) && peak !== to && peak !== from
    ? `${name} peaks at ${at(peak)}`
    : `${name} goes from ${at(from)} to ${at(to)}`;
}

export interface Summary {
  summary: string | null;
  notes: string[];
  leader?: StudyCurve;
}

/** `metrics` are those that are charted, the one to rank by first. */
export function summarise(curves: StudyCurve[], metrics: string[], x: Dimension | null): Summary {
  const [metric, ...others] = metrics.filter((each) => entriesOf(curves, each).length > 0);
  if (!metric) return { summary: null, notes: [] };
  const all = entriesOf(curves, metric);
  const measured = uniq(all.map(({ curve }) => curve));
  if (measured.length === 1) {
    const notes = curves.length > 1 ? [`Only ${measured[0]?.label} has this metric.`] : [];
    return { summary: aloneInWords(all, metric, x), notes };
  }
  const places = placesOf(curves, metric);
  // The heaviest load that the most curves ran.
  const [place = null, entries = []] = maxBy(places, ([, each]) => each.length) ?? [];
  const [best, next] = entries;
  if (!best || !next)
    return { summary: `No two configurations were run at the same ${inSentence(x?.label ?? "load")}`, notes: [] };

  const at = (where: number | null): string => (x && where !== null ? ` at ${placeInWords(x, where)}` : "");
  const leader = leaderOf(entries, metric);
  const level = entries.filter((each) => each === best || !isAhead(best, each, metric));
  const levelNames =
    level.length > 3
      ? `${called(best)} and ${formatCount(level.length - 1)} others`
      : listInWords(level.map((each) => called(each, each === best ? undefined : best)));
  const summary = leader
    ? `${called(best)} has ${extremeOf(metric)}${at(place)}, ${gapInWords(metric, best, next)}`
    : `${levelNames} are too close to call in ${nameOf(metric)}${at(place)}`;

  const notes: string[] = [];
  const upset = places
    .flatMap(([, [first, ...behind]]) => {
      const own = behind.find(({ curve }) => curve === best.curve);
      return first && own && isAhead(first, own, metric) ? [first] : [];
    })
    .at(0);
  if (upset) notes.push(`${called(upset)} is ahead of ${called(best, upset)}${at(upset.point.x)}.`);
  const [peak] = all;
  const isUnmet = peak && peak.point.x !== null && !best.curve.points.some((point) => point.x === peak.point.x);
  if (isUnmet && !isLower(metric))
    notes.push(
      `${called(peak)} reaches ${withUnit(metric, peak.median)}${at(peak.point.x)}, where ${called(best, peak)} has no result.`,
    );
  const family = (key: string): string => metricInfo(key).family.replace(/_per_gpu$/, "");
  for (const other of others.filter((each) => family(each) !== family(metric))) {
    const there = placesOf(curves, other).find(([where]) => where === place)?.[1] ?? [];
    const [ahead, second] = [leaderOf(there, other), there[1]];
    if (!ahead || !second || ahead.curve === leader?.curve) continue;
    notes.push(`${called(ahead)} has ${extremeOf(other)}${at(place)}, ${gapInWords(other, ahead, second)}.`);
    break;
  }
  if (Math.min(best.point.runIds.length, next.point.runIds.length) === 1 && !best.stderr)
    notes.push("With no repeats, the noise is not known.");
  return { summary, notes, leader: leader?.curve };
}

/** A curve that lacks a point because it broke there must not look as if it was never tried. */
export function failuresInWords(curves: StudyCurve[], x: Dimension | null): string[] {
  const failures = curves.flatMap((curve) =>
    curve.failed.map((point) => called({ curve }) + (x && point.x !== null ? ` at ${placeInWords(x, point.x)}` : "")),
  );
  return failures.length > 0 ? [`Runs failed for ${listInWords(failures, 3)}.`] : [];
}
