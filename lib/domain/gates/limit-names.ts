/** What was meant by a limit whose name is nearly right, such as `maxTtft` or `max.ttft.p99_ms`. */

import { minBy } from "es-toolkit";
import { distance } from "fastest-levenshtein";
import type { ScalarField } from "@/lib/domain/runs/fields";
import { METRIC_FAMILIES, metricInfo, SCORE_KEY, statRank } from "@/lib/domain/runs/metrics";
import type { LimitSide } from "./metric-limits";

/** What people and load tools call a family, besides its key and its label. */
const OTHER_NAMES: Record<string, string[]> = {
  output_throughput: ["throughput", "tps", "tokens per second", "token throughput", "output token throughput"],
  output_throughput_per_gpu: ["throughput per gpu", "tps per gpu"],
  total_throughput: ["total token throughput"],
  request_throughput: ["rps", "qps", "requests per second"],
  ttft: ["time to first token", "first token latency", "ttft latency"],
  tpot: ["time per output token", "itl", "inter token latency"],
  e2e: ["latency", "request latency", "e2e latency", "e2el"],
  chunk_latency: ["inter chunk latency"],
  user_throughput: ["tps per user", "output token throughput per user", "interactivity"],
  gpu_power: ["power"],
  startup_time: ["startup"],
};

/** These are no metrics, and have fields of their own. */
const OWN_FIELDS: Record<LimitSide, [name: string, field: ScalarField][]> = {
  max: [
    ["error rate", "maxErrorRate"],
    ["errors", "maxErrorRate"],
    ["failure rate", "maxErrorRate"],
    ["accuracy drop", "maxAccuracyDrop"],
  ],
  min: [
    ["accounted", "minAccounted"],
    ["accuracy", "accuracyThreshold"],
    ["success rate", "maxErrorRate"],
  ],
};

const STAT = /^(?:mean|min|max|std|p\d+(?:\.\d+)?)$/;
const STAT_WORD = /p\d+(?:\.\d+)?|mean|median|average|avg|std|^(?:min|max)|(?:min|max)$/;
const STAT_NAMES: Record<string, string> = { median: "p50", average: "mean", avg: "mean", p999: "p99.9" };
const UNIT = /(?:in)?(?:ms|millis|milliseconds|s|secs?|seconds)$/;
const SIDE_WORD = /^(max|min)(?:imum)?|(max|min)(?:imum)?$|^(?:slo|sla|limit)|(?:slo|sla|limit|threshold)$/;

/** Only a percentile's decimal point is left of the punctuation. */
const fold = (name: string): string =>
  name
    .slice(0, 80)
    .toLowerCase()
    .replace(/[^a-z\d.]|(?<!\d)\.|\.(?!\d)/g, "");

/** Allows a slip for every five letters, so that a short name must be exact. */
function nearest<T>(typed: string, named: [name: string, meant: T][]): T | undefined {
  const slips = ([name]: [string, T]): number =>
    Math.min(...[typed, typed.replace(UNIT, "")].map((each) => distance(each, fold(name))));
  const best = minBy(named, slips);
  return best && slips(best) <= fold(best[0]).length / 5 ? best[1] : undefined;
}

const FAMILY_NAMES = Object.entries(METRIC_FAMILIES).flatMap(([family, { label }]) =>
  [family, label, ...(OTHER_NAMES[family] ?? [])].map((name): [string, string] => [name, family]),
);

/** Whether a tool's files can give this key. Any other is a team's own, or a mistake. */
export function isCatalogMetric(key: string): boolean {
  const { family, stat, distribution } = metricInfo(key);
  if (!Object.hasOwn(METRIC_FAMILIES, family)) return key === SCORE_KEY;
  return distribution ? STAT.test(stat ?? "") : stat === null;
}

function metricMeant(typed: string): string | undefined {
  const stat = STAT_WORD.exec(fold(typed))?.[0];
  const family = nearest(fold(typed).replace(STAT_WORD, ""), [...FAMILY_NAMES, [SCORE_KEY, SCORE_KEY]]);
  if (!family) return undefined;
  const { distribution, better } = metricInfo(family);
  if (!distribution) return family;
  // A latency is usually limited at its tail, and a speed at its middle.
  const usual = better === "lower" ? "p99" : better === "higher" ? "p50" : "mean";
  return `${family}.${stat ? (STAT_NAMES[stat] ?? stat) : usual}`;
}

export function ownFieldMeant(side: LimitSide, metric: string): ScalarField | undefined {
  return nearest(fold(metric), OWN_FIELDS[side]);
}

/** The question to ask about a name that looks like a limit: "Did you mean max.ttft.p99? It is in ms." */
export function suggestLimit(name: string): string | undefined {
  const [word = "", before, after] = SIDE_WORD.exec(fold(name)) ?? [];
  const [said, rest] = [before ?? after, word ? fold(name).replace(SIDE_WORD, "") : undefined];
  if (rest === undefined) return undefined;
  const metric = metricMeant(rest);
  const { better, unit } = metricInfo(metric ?? "");
  const side = said === "min" || (!said && better === "higher") ? "min" : "max";
  const field = ownFieldMeant(side, rest);
  if (field) return `Did you mean ${field}?`;
  return metric && `Did you mean ${side}.${metric}?${unit && ` It is in ${unit}.`}`;
}

/** Of the metrics that a run has, the likeliest to stand for one that it lacks. */
export function nearestMetric(key: string, present: string[]): string | undefined {
  const meant = metricInfo(metricMeant(key) ?? key);
  const sameFamily = present.filter((each) => metricInfo(each).family === meant.family);
  const apart = (each: string): number => {
    const [stat, wanted] = [metricInfo(each).stat ?? "", meant.stat ?? ""];
    // By rank alone, the maximum would be nearer to p99 than p95 is.
    return Math.abs(statRank(stat) - statRank(wanted)) + (stat[0] === wanted[0] ? 0 : 100);
  };
  const spelt = minBy(present, (each) => distance(fold(key), fold(each)));
  const slips = spelt === undefined ? Number.POSITIVE_INFINITY : distance(fold(key), fold(spelt));
  if (slips === 0) return spelt;
  return minBy(sameFamily, apart) ?? (slips <= fold(key).length / 3 ? spelt : undefined);
}
