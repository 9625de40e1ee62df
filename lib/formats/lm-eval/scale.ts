import type { Score } from "@/lib/domain/run";

/** Metrics that cannot exceed 1 on lm-eval's own scale. One above 1 proves that its table is on 0–100. */
const PROVES_SCALE =
  /^(?:acc(?:uracy|_norm|_all|_mutual_info)?|exact_match|exact_str_match|em|mc[12]|mcc|multiple_choice_grade|pct_stereotype|pass(?:@|_at_)\d+|\w+_acc|math_verify)$/;
/** Bounded too, but some tasks report them on 0–100 beside others on 0–1, so they prove nothing. */
const FOLLOWS_SCALE = /^(?:f1|precision|recall)$/;

export const isBounded = (metric: string): boolean => PROVES_SCALE.test(metric) || FOLLOWS_SCALE.test(metric);
export const LOWER_IS_BETTER =
  /perplexity|^ppl$|bits_per_byte|^bpb$|^(?:mae|mse|rmse|wer|ter|brier_score|likelihood_diff\w*)$/;

export function provesPercentScale(scores: Score[]): boolean {
  return scores.some(({ metric, value }) => PROVES_SCALE.test(metric) && (value ?? 0) > 1);
}

/** Rounded, so that 91.00 is exactly 0.91 and passes a threshold of 0.91. */
const hundredth = (value: number | null): number | null =>
  value === null ? null : Number((value / 100).toPrecision(12));

export function fromPercentScale(scores: Score[]): Score[] {
  return scores.map((score) =>
    isBounded(score.metric) ? { ...score, value: hundredth(score.value), stderr: hundredth(score.stderr) } : score,
  );
}
