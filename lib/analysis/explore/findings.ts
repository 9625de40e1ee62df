/** An exploration's answer, in words. */
import { minBy, sumBy } from "es-toolkit";
import { limitInWords } from "@/lib/domain/explore/limits";
import { dimensionOrMetric } from "@/lib/domain/explore/values";
import { amountOf, inSentence } from "@/lib/domain/explore/words";
import { breaches, type MetricLimit } from "@/lib/domain/gates/metric-limits";
import type { Dimension } from "@/lib/domain/runs/dimensions";
import { formatCount, formatPercent, formatTime, plural } from "@/lib/util/display";
import { capitalised, listInWords } from "@/lib/util/text";
import type { Configuration } from "./configurations";
import { areApart, noiseAmong, type Reading } from "./noise";
import { canWin, type Goal } from "./ranking";

/** A longer name would bury the figure, and the page lists the settings anyway. */
export const LONGEST_NAME = 48;

export interface Standings {
  /** Ranked. */
  all: Configuration[];
  y: Dimension;
  goal: Goal;
  limits: MetricLimit[];
  /** The first one's, where there are several. */
  panel?: string;
  nameOf(configuration: Configuration): string;
  earlier: { winner: Configuration; until: string } | null;
}

export function readingOf({ measures, runs }: Configuration, key: string): Reading | undefined {
  const measure = measures[key];
  return measure && { ...measure, repeats: runs.length };
}

/** The one whose misses, each as a share of its limit, add up to least. */
function nearestMiss({ all, nameOf }: Standings): string[] {
  const shortfall = ({ unmet, measures }: Configuration): number =>
    sumBy(unmet, (each) => {
      const value = measures[each.metric]?.median;
      return value !== undefined && breaches(value, each)
        ? Math.abs(value - each.limit) / Math.abs(each.limit || 1)
        : Number.POSITIVE_INFINITY;
    });
  const nearest = minBy(all, shortfall);
  if (!nearest || !Number.isFinite(shortfall(nearest))) return [];
  const misses = nearest.unmet.map((each) => {
    const dimension = dimensionOrMetric(each.metric);
    return `${inSentence(dimension.label)} at ${amountOf(dimension, nearest.measures[each.metric]?.median ?? each.limit, [each])}`;
  });
  return [`The nearest is ${nameOf(nearest)}, with ${listInWords(misses)}.`];
}

function withNoWinner(standings: Standings): { summary: string; notes: string[] } {
  const { all, y, goal, limits } = standings;
  const [meeting, name] = [all.filter(({ meets }) => meets), inSentence(y.label)];
  if (meeting.length === 0)
    return {
      summary: `No configuration meets ${listInWords(limits.map(limitInWords))}`,
      notes: nearestMiss(standings),
    };
  const isNumber = meeting.some((each) => goal.scoreOf(each) !== null);
  if (!isNumber && y.type === "number")
    return { summary: `No configuration ${limits.length > 0 ? "that meets the limits " : ""}has ${name}`, notes: [] };
  return {
    summary:
      plural(all.length, "configuration") +
      (limits.length > 0 ? `, and ${formatCount(meeting.length)} within the limits` : ""),
    notes: isNumber ? [`None is the best until you say whether ${name} is better higher or lower.`] : [],
  };
}

function againstRivals({ all, y, goal, nameOf }: Standings, best: Configuration): string[] {
  const rivals = all.filter((each) => each !== best && canWin(each, goal));
  const [own, next] = [best, rivals[0]].map((each) => each && readingOf(each, y.key));
  if (!own || !next || !rivals[0]) return [];
  const readings = all.flatMap((each) => readingOf(each, y.key) ?? []);
  const noise = noiseAmong(readings, goal.better === "lower");
  const level = rivals.filter((each) => !areApart(own, readingOf(each, y.key) ?? own, noise));
  const [close] = level;
  const unrepeated = readings.every(({ repeats, stderr }) => repeats === 1 && !stderr);
  const noiseNote = unrepeated ? ["With no repeats, the noise is not known."] : [];
  if (close) {
    const isNamed = level.length === 1 && nameOf(close).length <= LONGEST_NAME;
    return [
      `It is too close to call against ${isNamed ? nameOf(close) : plural(level.length, "other")}.`,
      ...noiseNote,
    ];
  }
  const ratio = own.median / next.median;
  const share = formatPercent(Number(Math.abs(ratio - 1).toFixed(3)));
  const gap = ratio > 2 ? `${ratio.toFixed(1)} times` : `${share} ${ratio < 1 ? "below" : "above"}`;
  return [
    ratio > 0 && Number.isFinite(ratio)
      ? `That is ${gap} the next best.`
      : `The next best has ${amountOf(y, next.median)}.`,
    ...noiseNote,
  ];
}

function doubtsAbout({ measures, failed, runs }: Configuration, limits: MetricLimit[]): string[] {
  const straddled = limits.filter((each) => {
    const { least = each.limit, most = each.limit } = measures[each.metric] ?? {};
    return breaches(least, each) || breaches(most, each);
  });
  return [
    ...(failed.length > 0
      ? [
          `Of its ${plural(failed.length + runs.length, "run")}, ${formatCount(failed.length)} failed or ${failed.length > 1 ? "were" : "was"} invalid.`,
        ]
      : []),
    ...(straddled.length > 0
      ? [`Its median meets ${listInWords(straddled.map(limitInWords))}, but not every repeat does.`]
      : []),
  ];
}

export function findingsOf(standings: Standings): { summary: string; notes: string[] } {
  const { all, y, goal, limits, nameOf, earlier, panel } = standings;
  const [best] = all;
  if (!best) return { summary: "No run has numbers to compare", notes: [] };
  const changed = earlier
    ? [`Until a repeat was posted at ${formatTime(earlier.until)}, the best was ${nameOf(earlier.winner)}.`]
    : [];
  if (!canWin(best, goal)) {
    const { summary, notes } = withNoWinner(standings);
    return { summary, notes: [...changed, ...notes] };
  }
  const amount = amountOf(
    y,
    goal.scoreOf(best) ?? 0,
    limits.filter(({ metric }) => metric === y.key),
  );
  const extreme = `the ${goal.better === "lower" ? "lowest" : "highest"} ${inSentence(y.label)}${limits.length > 0 ? " within the limits" : ""}`;
  const meeting = all.filter(({ meets }) => meets).length;
  const summary =
    all.length === 1
      ? `${y.label} is ${amount}, in the only configuration`
      : nameOf(best).length > LONGEST_NAME
        ? `${capitalised(extreme)} is ${amount}`
        : `${nameOf(best)} has ${extreme}: ${amount}`;
  const counted = `${formatCount(meeting)} of ${plural(all.length, "configuration")} ${meeting === 1 ? "meets" : "meet"} the limits.`;
  return {
    summary,
    notes: [
      ...changed,
      ...doubtsAbout(best, limits),
      ...againstRivals(standings, best),
      ...(panel ? [`It is in the panel ${panel}, and the table marks the best of each.`] : []),
      ...(limits.length > 0 ? [counted] : []),
    ],
  };
}
