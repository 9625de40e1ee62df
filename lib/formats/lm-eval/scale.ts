import type { Score } from "@/lib/domain/runs/run";

/** Metrics that cannot exceed 1 on lm-eval's own scale. One above 1 is on 0–100, and the rest of its table may be. */
const PROVES_SCALE =
  /^(?:acc(?:uracy|_norm|_all|_mutual_info)?|exact_match|exact_str_match|em|mc[12]|mcc|multiple_choice_grade|pct_stereotype|pass(?:@|_at_)\d+|\w+_acc|math_verify)$/;
/** Bounded too, but some tasks report them on 0–100 beside others on 0–1, so they prove nothing. */
const FOLLOWS_SCALE = /^(?:f1|precision|recall)$/;

export const isBounded = (metric: string): boolean => PROVES_SCALE.test(metric) || FOLLOWS_SCALE.test(metric);
export const LOWER_IS_BETTER =
  /perplexity|^ppl$|bits_per_byte|^bpb$|^(?:mae|mse|rmse|wer|ter|brier_score|likelihood_diff\w*)$/;

const isOverOne = ({ value }: Score): boolean => (value ?? 0) > 1;

export function provesPercentScale(scores: Score[]): boolean {
  return scores.some((score) => PROVES_SCALE.test(score.metric) && isOverOne(score));
}

const [FEWEST_SAMPLES, MOST_SAMPLES] = [10, 200_000];

/** A standard error tells how many samples there were, and on the wrong scale the number is absurd. */
function scaleByError({ value, stderr }: Score): "fraction" | "percent" | null {
  if (!value || !stderr) return null;
  if ((value * (100 - value)) / stderr ** 2 > MOST_SAMPLES) return "fraction";
  return (value * (1 - value)) / stderr ** 2 < FEWEST_SAMPLES ? "percent" : null;
}

/** Rounded, so that 91.00 is exactly 0.91 and passes a threshold of 0.91. */
const hundredth = (value: number | null): number | null =>
  value === null ? null : Number((value / 100).toPrecision(12));

/**
 * Brings bounded scores to 0–1. `allPercent` is for a table that is known to be on 0–100. Otherwise a task or two may
 * be on that scale by themselves, so a score of 1 or less goes by its standard error, and failing that by the majority.
 */
export function toFractions(scores: Score[], allPercent = false): Score[] {
  if (!allPercent && !provesPercentScale(scores)) return scores;
  const telling = scores.filter(({ metric, value }) => PROVES_SCALE.test(metric) && value);
  const over = telling.filter(isOverOne);
  // Tasks such as SQuAD give exact match on 0–100 by themselves. None does so with accuracy.
  const wholeTable = over.some(({ metric }) => metric.startsWith("acc"))
    ? over.length >= telling.length / 2
    : over.length > telling.length / 2;
  const isPercent = (score: Score): boolean =>
    allPercent || isOverOne(score) || (scaleByError(score) ?? (wholeTable ? "percent" : "fraction")) === "percent";
  return scores.map((score) =>
    isBounded(score.metric) && isPercent(score)
      ? { ...score, value: hundredth(score.value), stderr: hundredth(score.stderr) }
      : score,
  );
}
