/** Apart from the schemas, so that a page can use these without loading zod. */
import { scoreLabel } from "@/lib/domain/accuracy/score-name";
import { formatCount, plural } from "@/lib/util/display";
import type { Result } from "./marks";
import type { Measure } from "./samples";

export const RESULT_LABELS: Record<Result, string> = {
  right: "Right",
  wrong: "Wrong",
  empty: "Empty",
  cutOff: "Cut off",
  notExtracted: "Not extracted",
};

/** As `accuracyMetric` names a score. */
export const measureName = ({ task, filter, metric }: Measure): string => [task, filter, metric].join("/");

export const measureLabel = (measure: Measure): string => scoreLabel(measureName(measure));

/** Rounded up, so that a result never reads as surer than it is. */
export function formatP(p: number): string {
  if (p < 0.0001) return "< 0.0001";
  const scale = 10 ** (1 - Math.floor(Math.log10(p)));
  return String(Math.ceil(p * scale - 1e-9) / scale);
}

export function describeTest({ lost, gained, p }: { lost: number; gained: number; p: number }): string {
  const chance = formatP(p).replace(/^\d/, "= $&");
  return `${plural(lost, "answer")} went from right to wrong, and ${formatCount(gained)} the other way (p ${chance})`;
}
