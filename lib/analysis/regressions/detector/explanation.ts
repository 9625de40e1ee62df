import type { HistoryRun, Noise } from "@/lib/domain/regressions/judgement";
import { metricInfo, SCORE_KEY } from "@/lib/domain/runs/metrics";
import { describeDifference, settingsConflicts } from "@/lib/domain/runs/serving-settings";
import { formatChange, formatMeasure, formatNumber, formatPercent, formatScore, plural } from "@/lib/util/display";
import type { Reference } from "./reference";

const SETTINGS_NAMED = 3;

const LIMIT_SOURCES = {
  standardError: " that allows for the score's standard error",
  peers: " that leans on the noise of similar cases",
  default: " that leans on the metric's default noise",
};

function quantity(metric: string, value: number): string {
  const { unit } = metricInfo(metric);
  if (metric === SCORE_KEY) return formatScore(value);
  return unit === "ms" ? formatMeasure(value, unit) : `${formatNumber(value)} ${unit}`.trim();
}

function subject(metric: string, value: number): string {
  return `${metricInfo(metric).label} is ${quantity(metric, value)}`;
}

export interface Finding {
  metric: string;
  value: number;
  reference: number;
  change: number;
  limit: number;
  basis: number;
}

export function explainJudged(finding: Finding, source: Noise["leansOn"] | "standardError"): string {
  const { metric, value, reference, change, limit, basis } = finding;
  const against = `${formatChange(change)} against a reference of ${quantity(metric, reference)}`;
  const side = Math.abs(change) > limit ? "beyond" : "within";
  const bound = `${side} a limit of ${formatPercent(limit)}${source ? LIMIT_SOURCES[source] : ""}`;
  return `${subject(metric, value)}, ${against} from ${plural(basis, "earlier run")}, ${bound}.`;
}

export function explainNoHistory(metric: string, value: number, why: string): string {
  return `${subject(metric, value)}, and is not compared because ${why}.`;
}

export function shortenedClause(reason: string): string {
  return `the run is shortened: ${reason.charAt(0).toLowerCase()}${reason.slice(1, -1)}`;
}

export function whyNoHistory(run: HistoryRun, metric: string, { runs, candidates, switchedFrom }: Reference): string {
  if (runs.length > 0)
    return `no earlier run has ${metric === SCORE_KEY ? "a score of this task, filter and metric" : "it"}`;
  if (candidates > 0 && run.judgedWith?.mode) return `no earlier run that counts had ${run.judgedWith.mode}`;
  if (candidates > 0) return "the earlier runs are shortened beside this one";
  if (!switchedFrom) return "no earlier run on the main branch counts";
  const changes = settingsConflicts(switchedFrom, run.profile).map(describeDifference);
  const more = changes.length > SETTINGS_NAMED ? ` and ${changes.length - SETTINGS_NAMED} more` : "";
  return `the serving settings changed (${changes.slice(0, SETTINGS_NAMED).join(", ")}${more})`;
}
