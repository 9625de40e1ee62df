/** Where else the same two builds were tested, and whether it is slower there too. */
import { minBy, partition, uniq } from "es-toolkit";
import type { SweepRun } from "@/lib/domain/explanation/explanation";
import { ratioInWords } from "@/lib/domain/explanation/words";
import { countsFor } from "@/lib/domain/runs/counting";
import { CASE_FIELDS, type CaseField } from "@/lib/domain/runs/fields";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { modelKey } from "@/lib/domain/runs/names";
import { profileKey } from "@/lib/domain/runs/serving-settings";
import { groupBy, isPresent } from "@/lib/util/collections";
import { DAY_MS } from "@/lib/util/display";
import { median } from "@/lib/util/statistics";
import { compareNaturally, listInWords } from "@/lib/util/text";
import { type Change, limitOf } from "./changes";
import { moveIn, noiseBetween, type Pair, worsening } from "./pair";

/** Some teams keep one build name for weeks. */
export const SAME_BUILD_MS = 2 * DAY_MS;
const NODE_KEY = /^(?:node|node_?name|node_?list|host|host_?name|slurm_(?:job_)?nodelist)$/i;

export function nodeOf({ env, labels }: SweepRun): string | null {
  const named = Object.entries({ ...env, ...labels }).find(([key]) => NODE_KEY.test(key));
  return named ? String(named[1]) : null;
}

interface Axis {
  /** The fields that vary along it. */
  fields: CaseField[];
  valueOf(run: SweepRun): string | number | null;
  /** Where these values are: "at concurrency 4 and 16". */
  place(values: string): string;
}

const AXES: Axis[] = [
  { fields: [], valueOf: nodeOf, place: (values) => `on node ${values}` },
  { fields: ["concurrency"], valueOf: (run) => run.concurrency, place: (values) => `at concurrency ${values}` },
  { fields: ["requestRate"], valueOf: (run) => run.requestRate, place: (values) => `at ${values} requests/s` },
  { fields: ["isl"], valueOf: (run) => run.isl, place: (values) => `with inputs of ${values} tokens` },
  { fields: ["osl"], valueOf: (run) => run.osl, place: (values) => `with outputs of ${values} tokens` },
  { fields: ["hardware", "gpus", "topology"], valueOf: (run) => run.hardware, place: (values) => `on ${values}` },
];

const apart = (a: SweepRun, b: SweepRun): number => Math.abs(Date.parse(a.startedAt) - Date.parse(b.startedAt));

export const isOwnBuild = (run: SweepRun, other: SweepRun): boolean =>
  run.build !== null && run.build !== other.build && countsFor("build", run);

/** Whether the runs that went with one of the two can be told from those that went with the other. */
export const hasSides = ({ base, head }: Record<"base" | "head", SweepRun>): boolean =>
  base.uploadId !== head.uploadId || (isOwnBuild(base, head) && isOwnBuild(head, base));

/** The runs that went with one of the two: its build's, or its upload's where builds do not tell the two apart. */
function sideOf(run: SweepRun, other: SweepRun, runs: SweepRun[]): SweepRun[] {
  const byBuild = isOwnBuild(run, other);
  const own = runs.filter((each) =>
    byBuild
      ? each.build === run.build &&
        each.branch === run.branch &&
        apart(each, run) <= SAME_BUILD_MS &&
        countsFor("build", each)
      : each.uploadId === run.uploadId,
  );
  return [run, ...own.filter(({ id }) => id !== run.id && id !== other.id)];
}

const differsOnlyIn = (fields: CaseField[], a: SweepRun, b: SweepRun): boolean =>
  CASE_FIELDS.every(
    (field) =>
      fields.includes(field) ||
      a[field] === b[field] ||
      (field === "model" && modelKey(a.model ?? "") === modelKey(b.model ?? "")),
  );

interface Point {
  value: string | number;
  /** Head over base. */
  ratio: number;
  isWorse: boolean;
}

function pointsAlong(axis: Axis, pair: Pair, lead: Change, bases: SweepRun[], heads: SweepRun[]): Point[] {
  // A study's sweeps share an upload, and differ only in their settings. Another GPU may need other settings.
  const isBeside = (own: SweepRun) => (run: SweepRun) =>
    differsOnlyIn(axis.fields, run, own) &&
    (run.hardware !== own.hardware || profileKey(run.profile) === profileKey(own.profile));
  const before = bases.filter(isBeside(pair.base));
  const pairs = heads.filter(isBeside(pair.head)).flatMap((head) => {
    const alike = before.filter((base) => axis.fields.every((field) => base[field] === head[field]));
    const base = minBy(alike, (run) => apart(run, pair.base));
    const [value, move] = [axis.valueOf(head), base && moveIn({ base, head }, lead.key)];
    if (!base || value === null || !move?.base) return [];
    const limit = limitOf(lead.key, { head, noise: Math.min(pair.noise, noiseBetween({ base, head })) });
    return { value, ratio: move.ratio, limit: Math.min(limit, Math.sqrt(lead.worsening)) };
  });
  return [...groupBy(pairs, ({ value }) => value)]
    .map(([value, repeats]) => {
      const ratio = median(repeats.map((each) => each.ratio));
      const limit = median(repeats.map((each) => each.limit));
      return { value, ratio, isWorse: worsening(lead.key, { base: 1, head: ratio, ratio }) > limit };
    })
    .sort((a, b) =>
      typeof a.value === "number" && typeof b.value === "number"
        ? a.value - b.value
        : compareNaturally(String(a.value), String(b.value)),
    );
}

export interface SweepNote {
  text: string;
  /** "at concurrency 64 and 256", where it is slower only there. */
  only: string | null;
}

function noteOf(axis: Axis, points: Point[], lead: Change): SweepNote | null {
  const [worse, steady] = partition(points, ({ isWorse }) => isWorse);
  if (points.length < 2 || worse.length === 0) return null;
  const cite = (some: Point[]): string =>
    axis.place(
      listInWords(
        some.map(({ value, ratio }) => `${value} (${ratioInWords(ratio)})`),
        8,
      ),
    );
  const { label } = metricInfo(lead.key);
  if (steady.length === 0) return { text: `${label} is worse ${cite(worse)} alike.`, only: null };
  // Along a load, slower and steady points that alternate are noise, and no pattern.
  const turns = points.filter((point, at) => at > 0 && point.isWorse !== points[at - 1]?.isWorse).length;
  const isPattern = typeof points[0]?.value === "string" || turns === 1;
  return {
    text: `${label} is worse ${isPattern ? "only " : ""}${cite(worse)}, and not ${cite(steady)}.`,
    only: isPattern ? axis.place(listInWords(uniq(worse.map(({ value }) => String(value))))) : null,
  };
}

export function sweepNotes(pair: Pair, lead: Change, runs: SweepRun[]): SweepNote[] {
  const { base, head } = pair;
  if (!hasSides(pair)) return [];
  const [bases, heads] = [sideOf(base, head, runs), sideOf(head, base, runs)];
  return AXES.filter(({ fields }) => fields.every((field) => base[field] === head[field]))
    .map((axis) => noteOf(axis, pointsAlong(axis, pair, lead, bases, heads), lead))
    .filter(isPresent);
}
