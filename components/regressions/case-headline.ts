import { ArrowDownRight, ArrowUpRight, CircleDashed, CircleX, Minus } from "lucide-react";
import { type NamedLook, VERDICT_LOOKS } from "@/components/ui/status";
import { breaches, describeStanding, type MetricLimit } from "@/lib/domain/gates/metric-limits";
import type { PointStatus } from "@/lib/domain/regressions/judgement";
import type { FirstBadBuild, History } from "@/lib/domain/regressions/trends";
import { countsFor } from "@/lib/domain/runs/counting";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { type Difference, describeDifference } from "@/lib/domain/runs/serving-settings";
import { formatChange, formatDate, formatPercent, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import { asideLabel } from "./badges";

type Point = History["points"][number];
type Regression = History["onsets"][number];
type Asked = Pick<History, "points" | "metric" | "onsets" | "latestFailure" | "failedInARow">;

interface Headline {
  look: NamedLook;
  answer: string;
  detail: string | null;
}

const LOOKS: Record<PointStatus, NamedLook> = {
  regressed: { tone: "bad", icon: ArrowDownRight, label: "Beyond noise" },
  improved: { tone: "good", icon: ArrowUpRight, label: "Beyond noise" },
  steady: { tone: "neutral", icon: Minus, label: "Within noise" },
  unjudged: { tone: "neutral", icon: CircleDashed, label: "No history" },
};

const PAST_LIMIT: NamedLook = { tone: "bad", icon: CircleX, label: "Past its limit" };
const DRIFT: NamedLook = { ...LOOKS.regressed, label: "Drift" };
const SETTINGS_NAMED = 2;

const nameOf = ({ build, startedAt }: Pick<Point, "build" | "startedAt">): string =>
  build ?? `the run of ${formatDate(startedAt)}`;

const breachOf = ({ value, limits }: Point): MetricLimit | undefined => limits.find((each) => breaches(value, each));

const openRegression = ({ onsets }: Asked): Regression | undefined =>
  onsets.findLast(({ recoveredIn }) => !recoveredIn);

const sentences = (...parts: (string | false | null | undefined)[]): string | null =>
  parts.filter(Boolean).join(" ") || null;

export function describeSettings(changes: Difference[]): string {
  const more = changes.length > SETTINGS_NAMED ? [`${changes.length - SETTINGS_NAMED} more`] : [];
  return listInWords([...changes.slice(0, SETTINGS_NAMED).map(describeDifference), ...more]);
}

/** The serving settings that a regression began or ended with. */
export function settingsStory({ changedSettings, recoveredWith }: FirstBadBuild): string | null {
  return sentences(
    changedSettings.length > 0 && `It began with ${describeSettings(changedSettings)}.`,
    recoveredWith.length > 0 && `It recovered with ${describeSettings(recoveredWith)}.`,
  );
}

/** The run asked for; else a latest run that is past a limit; else the start of an open regression; else the latest. */
export function pointInQuestion(history: Asked, runId: string | null): Point | undefined {
  const { points } = history;
  const withId = (id?: string | null): Point | undefined => points.find((point) => point.runId === id);
  const last =
    points.findLast((point) => !point.aside || (point.aside === "failed" && breachOf(point))) ?? points.at(-1);
  return withId(runId) ?? (last && breachOf(last) && last) ?? withId(openRegression(history)?.firstBad.runId) ?? last;
}

function sequelOf(point: Point, { points, onsets }: Asked): string | null {
  if (point.aside) return `This run is left out of the reference: ${asideLabel(point.aside)}.`;
  const regression = onsets.find(({ firstBad }) => firstBad.runId === point.onset);
  if (!regression) return null;
  const { firstBad, recoveredIn, confirmed, confirmedIn } = regression;
  const isFirst = firstBad.runId === point.runId;
  const later = points.slice(points.indexOf(point) + 1).filter(({ aside }) => !aside);
  const outcome = recoveredIn
    ? `It lasted until ${nameOf(recoveredIn)}.`
    : later.length > 0
      ? `It has not come back in the ${plural(later.length, "run")} since.`
      : isFirst && !confirmed && "No run has followed yet to confirm it.";
  const standing = confirmedIn ? `Confirmed in ${nameOf(confirmedIn)}.` : later.length > 0 && "It may still be a blip.";
  return sentences(
    !isFirst && `This is part of the regression that began in ${nameOf(firstBad)}.`,
    outcome,
    !recoveredIn && standing,
    settingsStory(regression),
  );
}

/** Whether a run's change is real or noise, as the API judged it, and what the runs after it showed. */
function runHeadline(history: Asked, point: Point): Headline {
  const { label } = metricInfo(history.metric);
  const [name, detail, breach] = [nameOf(point), sequelOf(point, history), breachOf(point)];
  if (breach) return { look: PAST_LIMIT, answer: `${describeStanding(point.value, breach)}, in ${name}`, detail };
  if (!countsFor("numbers", point))
    return {
      look: VERDICT_LOOKS[point.verdict],
      answer: `The run in ${name} says nothing reliable of ${label}`,
      detail,
    };
  const begun = history.onsets.find(({ firstBad }) => firstBad.runId === point.runId);
  const { status, change, limit } = begun ? { ...begun, status: "regressed" as const } : point;
  if (status === "unjudged")
    return {
      look: LOOKS.unjudged,
      answer: `${label} cannot be held against earlier runs in ${name}`,
      detail: sentences(point.explanation, point.onset && detail),
    };
  const size = formatChange(change).replace(/^[+−]/, "");
  if (begun?.drift) return { look: DRIFT, answer: `${label} has drifted ${size} worse, from ${name} on`, detail };
  const moved = status === "steady" ? `moved ${formatChange(change)}` : `${status} by ${size}`;
  return {
    // A run can be steady at the worse level that its reference has followed it to.
    look: point.onset && status !== "regressed" ? { ...LOOKS.regressed, label: "Still worse" } : LOOKS[status],
    answer: `${label} ${moved} in ${name}, against a noise limit of ${formatPercent(limit)}`,
    detail,
  };
}

/** Of the run asked for, or else the worst that is true of the case now. Null when there is nothing to say. */
export function caseHeadline(history: Asked, runId: string | null): Headline | null {
  const { latestFailure: failure, failedInARow } = history;
  const point = pointInQuestion(history, runId);
  const ofRun = point ? runHeadline(history, point) : null;
  if (!failure || point?.runId === runId || (point?.runId === failure.runId && breachOf(point))) return ofRun;
  const [failed, name] = [failure.verdict === "fail" ? "failed" : "is invalid", nameOf(failure)];
  return {
    look: VERDICT_LOOKS[failure.verdict],
    answer:
      failedInARow > 1
        ? `None of its last ${plural(failedInARow, "run")} passed. The latest, in ${name}, ${failed}`
        : `Its latest run, in ${name}, ${failed}`,
    detail: ofRun && point && !point.aside ? `Before that: ${ofRun.answer}.` : null,
  };
}
