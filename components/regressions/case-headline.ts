import { ArrowDownRight, ArrowUpRight, CircleDashed, CircleX, Minus } from "lucide-react";
import type { NamedLook } from "@/components/ui/status";
import { breaches, describeStanding, type MetricLimit } from "@/lib/domain/gates/metric-limits";
import type { PointStatus } from "@/lib/domain/regressions/judgement";
import type { History } from "@/lib/domain/regressions/trends";
import { countsFor } from "@/lib/domain/runs/counting";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { formatChange, formatDate, formatPercent, plural } from "@/lib/util/display";

type Point = History["points"][number];

const LOOKS: Record<PointStatus, NamedLook> = {
  regressed: { tone: "bad", icon: ArrowDownRight, label: "Beyond noise" },
  improved: { tone: "good", icon: ArrowUpRight, label: "Beyond noise" },
  steady: { tone: "neutral", icon: Minus, label: "Within noise" },
  unjudged: { tone: "neutral", icon: CircleDashed, label: "Unjudged" },
};

const PAST_LIMIT: NamedLook = { tone: "bad", icon: CircleX, label: "Past its limit" };

const nameOf = ({ build, startedAt }: Point): string => build ?? `the run of ${formatDate(startedAt)}`;

const breachOf = ({ value, limits }: Point): MetricLimit | undefined => limits.find((each) => breaches(value, each));

/** The run asked for; else the fall that has not been made good; else the latest run that counts or is past a limit. */
export function pointInQuestion(points: Point[], runId: string | null): Point | undefined {
  const last =
    points.findLast((point) => !point.aside || (point.aside === "failed" && breachOf(point))) ?? points.at(-1);
  return points.find((point) => point.runId === runId) ?? points.find((point) => point.runId === last?.onset) ?? last;
}

function sequelOf(point: Point, points: Point[]): string | null {
  if (point.aside) return `This run is left out of the reference: ${point.aside}.`;
  const fall = points.find(({ runId }) => runId === point.onset);
  if (!fall) return null;
  const later = points.slice(points.indexOf(point) + 1).filter(({ aside }) => !aside);
  const back = later.find(({ onset }) => onset === null);
  const start = fall === point ? "" : `This is part of the regression that began in ${nameOf(fall)}. `;
  if (back?.status === "unjudged") return `${start}Runs from ${nameOf(back)} on cannot be held against it.`;
  if (back) return `${start}It lasted until ${nameOf(back)}.`;
  if (later.length > 0) return `${start}It has not come back in the ${plural(later.length, "run")} since.`;
  return start.trim() || "No run has followed yet to confirm it.";
}

/** Whether a run's change is real or noise, as the API judged it, and what the runs after it showed. */
export function caseHeadline(
  { points, metric }: Pick<History, "points" | "metric">,
  point: Point,
): { look: NamedLook; answer: string; detail: string | null } {
  const { label } = metricInfo(metric);
  const detail = sequelOf(point, points);
  const breach = breachOf(point);
  if (breach)
    return { look: PAST_LIMIT, answer: `${describeStanding(point.value, breach)}, in ${nameOf(point)}`, detail };
  if (!countsFor("numbers", point))
    return {
      look: LOOKS.unjudged,
      answer: `The run in ${nameOf(point)} is not sound enough to judge ${label} by`,
      detail,
    };
  if (point.status === "unjudged")
    return {
      look: LOOKS.unjudged,
      answer: `${label} cannot be held against earlier runs in ${nameOf(point)}`,
      detail: point.explanation,
    };
  const moved =
    point.status === "steady"
      ? `moved ${formatChange(point.change)}`
      : `${point.status} by ${formatChange(point.change).replace(/^[+−]/, "")}`;
  return {
    look: LOOKS[point.status],
    answer: `${label} ${moved} in ${nameOf(point)}, against a noise limit of ${formatPercent(point.limit)}`,
    detail,
  };
}
