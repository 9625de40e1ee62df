/** Turns runs into the points of a chart, and finds the best of them. */
import { uniq, uniqBy } from "es-toolkit";
import { type Exploration, type ExploreQuery, MOST_POINTS } from "@/lib/domain/explore/explore";
import { NONE } from "@/lib/domain/explore/none";
import type { ExploredRun } from "@/lib/domain/explore/runs";
import { betterOf, dimensionOrMetric, isOutcome, settingIn } from "@/lib/domain/explore/values";
import { configurationInWords } from "@/lib/domain/explore/words";
import { withoutExtension } from "@/lib/domain/ingest/path-names";
import { nameOfParts } from "@/lib/domain/ingest/path-parts";
import { caseDetail } from "@/lib/domain/runs/case-label";
import { CASE_FIELDS, type CaseField } from "@/lib/domain/runs/fields";
import { loadToolsNote } from "@/lib/domain/runs/load-tools";
import { isPresent } from "@/lib/util/collections";
import { formatCount } from "@/lib/util/display";
import { Problem } from "@/lib/util/problem";
import { chartOf } from "./chart";
import { type Configuration, configurationsOf, measureOf, measurer, type Question } from "./configurations";
import { effectsOf } from "./effects";
import { factorOf, factorsAmong } from "./factors";
import { findingsOf, LONGEST_NAME, readingOf } from "./findings";
import { openingView, tradeOffFor, USUAL_MEASURES, usualMeasures } from "./opening-view";
import { canWin, earlierWinner, type Goal, ranked } from "./ranking";
import { buildsWarning, lackingWarning, twinWarning, wideRepeatsWarning, workloadWarning } from "./warnings";

const keysIn = (list: string | undefined): string[] | undefined =>
  list === NONE ? [] : list?.split(",").flatMap((key) => key.trim() || []);

/** The keys that a query names, other than in its limits. */
export function namedIn({ x, y, by, color, facet }: ExploreQuery): string[] {
  return uniq([x, y, ...[by, color, facet].flatMap(keysIn)].filter(isPresent));
}

/** What must be read of the runs to answer a query. */
export function questionOf(query: ExploreQuery): Question {
  return {
    measures: USUAL_MEASURES.map(dimensionOrMetric),
    limits: query.limits,
    apart: namedIn(query).map(dimensionOrMetric),
  };
}

function subjectOf(runs: ExploredRun[]): string {
  const [first] = runs;
  if (!first) return "";
  const differs = (key: CaseField): boolean =>
    runs.some((run) => run[key] !== first[key]) && factorOf(dimensionOrMetric(key), runs).count > 1;
  const differing = CASE_FIELDS.filter(differs);
  const shared = { ...first, ...Object.fromEntries(differing.map((key) => [key, null])), variant: null };
  return [shared.model, shared.hardware, caseDetail(shared)].filter(Boolean).join(" · ");
}

export function explore(runs: ExploredRun[], query: ExploreQuery): Exploration {
  const { limits } = query;
  const named = namedIn(query).map(dimensionOrMetric);
  const found = configurationsOf(runs, query, { measures: [], limits, apart: named });
  const size = found.configurations.length;
  if (size > MOST_POINTS)
    throw new Problem(
      422,
      `These runs make ${formatCount(size)} points, and a chart has ${formatCount(MOST_POINTS)} at most. Narrow them by study, model, hardware or date.`,
    );

  const latest = found.configurations.map(({ run }) => run);
  const usual = usualMeasures(latest);
  const y = dimensionOrMetric(query.y ?? usual.y);
  const wanted = [
    y.key,
    ...named.map(({ key }) => key),
    ...limits.map(({ metric }) => metric),
    usual.y,
    usual.speed,
    usual.wait,
  ];
  const measures = uniq(wanted.filter(isPresent)).map(dimensionOrMetric).filter(isOutcome);
  for (const each of [...found.configurations, ...found.failures])
    for (const dimension of measures) each.measures[dimension.key] ??= measureOf(each.runs, dimension);
  const scoreOf = ({ measures: own, run }: Configuration): number | null => {
    const value = isOutcome(y) ? own[y.key]?.median : settingIn(run, y);
    return typeof value === "number" ? value : null;
  };
  const goal: Goal = { scoreOf, better: query.better ?? betterOf(y) };
  const all = ranked(found.configurations, goal);
  const representatives = all.map(({ run }) => run);

  const factors = factorsAmong(
    representatives,
    named.filter((each) => !isOutcome(each)),
  );
  const effects = isOutcome(y)
    ? effectsOf(
        factors,
        all.map((each) => readingOf(each, y.key)),
        goal.better,
      )
    : [];
  const [tradeOff, by] = [tradeOffFor(y.key, usual), keysIn(query.by)];
  const asked = { x: query.x, color: keysIn(query.color) ?? by, facet: keysIn(query.facet) };
  const view = { ...openingView({ size, factors, effects, tradeOff }, asked), y: y.key, better: goal.better };
  const { points, ...chart } = chartOf(all, found.failures, factors, view, by ?? []);
  const able = points.filter((_, at) => all[at] && canWin(all[at], goal));
  for (const point of uniqBy(able, ({ panel }) => panel)) point.leads = true;

  const varies = factors.map(({ key }) => key);
  const nameOf = ({ run }: Configuration): string => {
    const words = configurationInWords(varies, points[representatives.indexOf(run)]?.values ?? {});
    // Five settings make a long name, and its folder's is the one that people know it by.
    const folder = nameOfParts(run.source?.split("/").map(withoutExtension) ?? []);
    const isOwn = representatives.every((other) => other === run || other.source !== run.source);
    return (
      (words.length > LONGEST_NAME && isOwn && folder && folder.length < words.length ? folder : words) ||
      "the only configuration"
    );
  };
  const panel = chart.panels.length > 1 ? chart.panels[points[0]?.panel ?? 0] : undefined;
  const earlier = earlierWinner(all, goal, measurer({ measures: [y], limits }));
  const undrawn = (["x", "y"] as const).map((axis) =>
    chart.categories[axis]
      ? null
      : lackingWarning(view[axis], points.filter((point) => point[axis] === null).length, size, "cannot be drawn"),
  );
  const unproved = uniq(limits.map(({ metric }) => metric))
    .map(dimensionOrMetric)
    .map((each) => {
      const lacking = all.filter((own) => own.runs.some((run) => settingIn(run, each) === null));
      return lackingWarning(each.key, lacking.length, size, "cannot meet its limit");
    });
  return {
    points,
    best: able[0] ?? null,
    ...findingsOf({ all, y, goal, limits, nameOf, earlier, panel }),
    warnings: [
      ...uniq(undrawn),
      ...unproved,
      workloadWarning(factors, view),
      buildsWarning(all, factors),
      loadToolsNote(representatives),
      /throughput/.test(y.key) ? wideRepeatsWarning(all, y.key, nameOf) : null,
      twinWarning(all),
    ].filter(isPresent),
    subject: subjectOf(representatives),
    view,
    tradeOff,
    ...chart,
    varies,
    measures: measures.map(({ key }) => key),
    effects,
    leftOut: found.leftOut,
  };
}
