/** The worst true thing about an experiment: a failure, or else a loss of accuracy or speed. */
import { orderBy } from "es-toolkit";
import type { Arm, Experiment, MetricDifference } from "@/lib/domain/experiments/experiments";
import { metricInfo, SCORE_KEY } from "@/lib/domain/runs/metrics";
import { formatChange, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";

type Told = Pick<Experiment, "headline" | "summary" | "reasons">;

const MOST_NAMED = 3;

/** Accuracy first, then by size. A halving is as large as a doubling. */
function inOrder(differences: MetricDifference[]): MetricDifference[] {
  const sizeOf = ({ change }: MetricDifference): number => Math.abs(Math.log1p(change ?? 0));
  return orderBy(differences, [({ metric }) => Number(metric === SCORE_KEY), sizeOf], ["desc", "desc"]);
}

function named(differences: MetricDifference[]): string {
  const each = inOrder(differences).map(({ metric, change }) => `${metricInfo(metric).label} ${formatChange(change)}`);
  return listInWords(each, MOST_NAMED);
}

/** "slower", "less accurate", or both. */
function inWords(differences: MetricDifference[]): string {
  const isWorse = differences[0]?.status === "regressed";
  const kinds = new Set(inOrder(differences).map(({ metric }) => metric === SCORE_KEY));
  const [speed, accuracy] = isWorse ? ["slower", "less accurate"] : ["faster", "more accurate"];
  return listInWords([...kinds].map((isScore) => (isScore ? accuracy : speed)));
}

function intervalOf({ metric, change, interval }: MetricDifference): string {
  const range = `${formatChange(interval?.low)} to ${formatChange(interval?.high)}`;
  return `${metricInfo(metric).label} changed by ${formatChange(change)}, with a 95% interval of ${range}`;
}

function howSure(lead: MetricDifference, compared: number): string {
  const several = `${plural(compared, "metric")} ${compared === 1 ? "was" : "were"} compared`;
  if (lead.evidence !== "confirmed")
    return `${intervalOf(lead)}. But ${several}, and one of them could move this far by chance. Run more trials`;
  return compared === 1 ? intervalOf(lead) : `${intervalOf(lead)}. That is beyond chance, even though ${several}`;
}

export function headlineOf(
  { conclusion, summary, reasons }: Pick<Experiment, "conclusion" | "summary" | "reasons">,
  [control, treatment]: [Arm, Arm],
  differences: MetricDifference[],
): Told {
  if (conclusion === "invalid") return { headline: conclusion, summary, reasons };
  const having = (status: MetricDifference["status"], evidence: MetricDifference["evidence"]): MetricDifference[] =>
    inOrder(differences.filter((each) => each.status === status && each.evidence === evidence));
  const [worse, maybeWorse] = [having("regressed", "confirmed"), having("regressed", "suggestive")];
  const [losses, gains] = [worse.length > 0 ? worse : maybeWorse, having("improved", "confirmed")];
  const [lead] = [...losses, ...gains];
  const ofFailures = conclusion === "effect-supported" && treatment.failed > 0 ? "treatment-fails" : conclusion;
  if (!lead) return { headline: ofFailures, summary, reasons };

  const moved = losses.length > 0 ? losses : gains;
  const verb = lead.evidence === "confirmed" ? "is" : "may be";
  const traded = losses.length > 0 && gains.length > 0 ? ` It gains in ${named(gains)}.` : "";
  const numbers = `The treatment ${verb} ${inWords(moved)}: ${named(moved)}.${traded}`;
  const sure = howSure(lead, differences.length);
  // A failure of the treatment is worse than any loss, and a gain is less news than a failure of either arm.
  if (treatment.failed > 0 || (losses.length === 0 && control.failed > 0))
    return { headline: ofFailures, summary: `${summary} ${numbers}`, reasons: [...reasons, sure] };
  const trials = conclusion === "not-reproduced" ? " Every trial passed." : control.failed > 0 ? ` ${summary}` : "";
  return {
    headline: worse.length > 0 ? "regressed" : losses.length > 0 ? "may-have-regressed" : "improved",
    summary: numbers + trials,
    reasons: [sure, ...reasons],
  };
}
