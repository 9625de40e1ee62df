/** Sorts runs into configurations, each with the medians of its repeats, and holds those to limits. */
import { partition, pick, uniq, uniqBy } from "es-toolkit";
import { withPathWords } from "@/lib/analysis/studies/path-words";
import type { ExploredRun, LeftOutRun } from "@/lib/domain/explore/runs";
import { dimensionOrMetric, isOutcome, settingIn } from "@/lib/domain/explore/values";
import { breaches, type MetricLimit } from "@/lib/domain/gates/metric-limits";
import { namesRepeat } from "@/lib/domain/ingest/path-parts";
import { type Reason, whyNotCounted } from "@/lib/domain/runs/counting";
import type { Dimension } from "@/lib/domain/runs/dimensions";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import type { RunFilter } from "@/lib/domain/runs/filters";
import { hasServingSettings } from "@/lib/domain/runs/serving-settings";
import type { Measure } from "@/lib/domain/studies/study";
import { groupBy, isPresent } from "@/lib/util/collections";
import { median } from "@/lib/util/statistics";
import { choicesIn } from "./path-choices";

export interface Question {
  /** What to take the medians of, besides what is limited. */
  measures: Dimension[];
  limits: MetricLimit[];
  /** Runs that differ in one of these are never repeats. */
  apart?: Dimension[];
}

export interface Measured {
  /** By the dimension's key. */
  measures: Partial<Record<string, Measure>>;
  /** The limits that its median is past, or whose metric one of its runs lacks. */
  unmet: MetricLimit[];
  meets: boolean;
}

export interface Configuration extends Measured {
  /** Its repeats, oldest first. */
  runs: ExploredRun[];
  /** The latest of them. */
  run: ExploredRun;
  /** Its failed and invalid runs, which are in no median. */
  failed: ExploredRun[];
}

export interface Configurations {
  configurations: Configuration[];
  /** Those whose every run failed. They are only for showing that they were tried. */
  failures: Configuration[];
  leftOut: LeftOutRun[];
}

/** Where and in which job a run happened to be. Repeats differ in these, and no one tunes them. */
const INCIDENTAL =
  /^(?:\w+_)?(?:host(?:_?name)?|node(?:_?name|_?list)?|pod(?:_?name)?|port|pid|(?:job|run)_?(?:id|name|url))$/i;

const isIncidentalEnv = (name: string): boolean => INCIDENTAL.test(name) || namesRepeat(name);

/** Whether repeats may differ in it. */
export function isIncidental({ path: [map, name = ""] }: Dimension): boolean {
  if (map === "profile") return !hasServingSettings({ [name]: "" });
  return map === "env" ? isIncidentalEnv(name) : map === "labels" && namesRepeat(name);
}

export function measureOf(runs: Pick<ExploredRun, "gatedScore">[], dimension: Dimension): Measure | undefined {
  const values = runs.map((run) => settingIn(run, dimension)).filter((value) => typeof value === "number");
  if (values.length === 0) return undefined;
  const spread = { median: median(values), least: Math.min(...values), most: Math.max(...values) };
  // Repeats of an evaluation answer the same questions, so their standard error is that of one.
  const isScore = dimension.path.join() === "gatedScore,value";
  const errors = isScore ? runs.map((run) => run.gatedScore?.stderr).filter(isPresent) : [];
  return errors.length > 0 ? { ...spread, stderr: Math.max(...errors) } : spread;
}

/** All that a question needs the medians of. */
export function measuresOf({ measures, limits }: Question): Dimension[] {
  return [...measures, ...limits.map(({ metric }) => dimensionOrMetric(metric))];
}

/** Gives the function that measures one configuration's repeats. */
export function measurer(question: Question): (runs: ExploredRun[]) => Measured {
  const dimensions = new Map(measuresOf(question).map((each) => [each.key, each]));
  return (runs) => {
    const measures = Object.fromEntries([...dimensions].map(([key, each]) => [key, measureOf(runs, each)]));
    const unmet = question.limits.filter((limit) => {
      const [dimension, measure] = [dimensions.get(limit.metric), measures[limit.metric]];
      // A repeat that lacks the metric may be the one that was past the limit.
      const isProved = dimension && runs.every((run) => typeof settingIn(run, dimension) === "number");
      return !isProved || !measure || breaches(measure.median, limit);
    });
    return { measures, unmet, meets: unmet.length === 0 };
  };
}

/** Trials and other branches count only for a reader who asks for them, or about them. */
function whyLeftOut(filter: RunFilter, apart: Dimension[]): (run: ExploredRun) => Reason | null {
  const names = (...keys: string[]): boolean =>
    keys.some((key) => Reflect.get(filter, key) ?? filter.where?.[key] ?? apart.some((each) => each.key === key));
  const takesTrials = names("experiment", "arm", "id");
  const takesBranches = names("branch", "branchRole", "id") || Boolean(filter.build);
  return (run) => {
    const own = whyNotCounted("study", run);
    if (own || run.study) return own;
    if (run.experiment) return takesTrials ? null : "trial";
    if (run.bisect) return names("bisect", "id") ? null : "bisection";
    return takesBranches ? null : whyNotCounted("reference", run);
  };
}

type Described = Pick<
  ExploredRun,
  "id" | "source" | "verdict" | "summary" | "excluded" | "cutDown" | "experiment" | "study" | "bisect" | "branch"
>;

export function leftOutFor(reason: Reason, run: Described): LeftOutRun {
  const details = {
    excluded: run.excluded,
    failed: run.summary,
    invalid: run.summary,
    shortened: run.cutDown,
    trial: run.experiment,
    study: run.study,
    bisection: run.bisect,
    "release-branch": run.branch,
    "other-branch": run.branch,
  };
  return { ...pick(run, ["id", "source", "verdict"]), reason, detail: details[reason] };
}

const without = (map: object, isDropped: (name: string) => boolean): string[] =>
  Object.entries(map).flatMap(([name, value]) => (isDropped(name) ? [] : `${name}=${value}`));

/** Each run with what makes its case. In a study it gains the dimensions that the words of its path give. */
function withCases(runs: ExploredRun[], apart: Dimension[]): { run: ExploredRun; same: unknown[] }[] {
  const studies = groupBy(runs, ({ study }) => study);
  return [...studies].flatMap(([study, own]) => {
    if (study === null) return own.map((run) => ({ run, same: [run.caseId] }));
    // The lines of one file share a path, which is read once.
    const pathOf = ({ pathParts, variant }: ExploredRun): string => JSON.stringify([pathParts, variant]);
    const named = withPathWords(
      uniqBy(own, pathOf).map((run) => ({ ...pick(run, ["pathParts", "variant"]), key: pathOf(run) })),
    );
    const byPath = new Map(named.map((each) => [each.key, each]));
    const choices = choicesIn(uniq(named.map(({ pathParts }) => pathParts.name ?? "")), apart);
    // The case of `kv/r2` is not that of `kv/r1`, so where paths count repeats the fields must stand for it.
    const countsRepeats = named.some((each) => each.countsRepeats);
    return own.map((run) => {
      const words = byPath.get(pathOf(run)) ?? run;
      const fields = (): unknown[] => [
        { ...pick(run, CASE_FIELDS), variant: words.variant },
        words.pathParts,
        without(run.labels, namesRepeat),
      ];
      return {
        run: {
          ...run,
          pathParts: { ...run.pathParts, ...words.pathParts, ...choices.get(words.pathParts.name ?? "") },
        },
        same: [
          study,
          countsRepeats ? fields() : run.caseId,
          run.loadTool,
          run.build,
          run.image,
          without(run.env, isIncidentalEnv),
        ],
      };
    });
  });
}

/** Outside a study, `runs` must be those of each configuration's latest build. */
export function configurationsOf(runs: ExploredRun[], filter: RunFilter, question: Question): Configurations {
  const apart = question.apart?.filter((each) => !isOutcome(each)) ?? [];
  const [reasonFor, measure] = [whyLeftOut(filter, apart), measurer(question)];
  const groups = groupBy(withCases(runs, apart), ({ run, same }) =>
    JSON.stringify([
      same,
      [run.profileKey, run.test, run.branch, run.experiment, run.arm, run.bisect && run.build, run.gatedScore?.task],
      apart.map((each) => String(settingIn(run, each))),
    ]),
  );
  const sorted = [...groups.values()].map((group) => {
    const [repeats, others] = partition(
      group.map(({ run }) => run),
      (run) => reasonFor(run) === null,
    );
    return { repeats, failed: others.filter((run) => !run.excluded && whyNotCounted("numbers", run)) };
  });
  const configurations = sorted.flatMap(({ repeats, failed }) =>
    repeats.slice(-1).map((run) => ({ runs: repeats, run, failed, ...measure(repeats) })),
  );
  const failures = sorted.flatMap(({ repeats, failed }) => {
    // An invalid run's numbers mean nothing, where a failed one's are those of the requests that finished.
    const own = repeats.length > 0 ? [] : failed.filter(({ verdict }) => verdict === "fail");
    return own.slice(-1).map((run) => ({ runs: own, run, failed, ...measure(own), meets: false }));
  });
  const leftOut = runs.flatMap((run) => {
    const reason = reasonFor(run);
    return reason ? leftOutFor(reason, run) : [];
  });
  return { configurations, failures, leftOut };
}
