/** Runs with other lengths or tasks are never on one chart. */
import { sortBy, uniqBy } from "es-toolkit";
import { lengthsLabel } from "@/lib/domain/runs/case-label";
import type { Score } from "@/lib/domain/runs/run";
import type { StudyRun } from "@/lib/domain/studies/study";
import { groupBy } from "@/lib/util/collections";
import type { NamedRun } from "./path-words";

/** Two tokenizers count one prompt a little differently. */
const NEAR = 1.1;

function taskInWords({ task, filter, metric, shots }: Score): string {
  const measure = filter && filter !== "none" ? filter : metric;
  return [task, measure, shots !== undefined && `${shots}-shot`].filter(Boolean).join(" · ");
}

/** An evaluation once for each of its tasks, as if that were its gated score. Subtasks and perplexities are left out. */
export function byTask(run: StudyRun): StudyRun[] {
  if (run.kind !== "accuracy") return [run];
  const usable = [...(run.gatedScore ? [run.gatedScore] : []), ...run.scores].filter(
    (score) => score.value !== null && !score.lowerIsBetter && (!score.group || score === run.gatedScore),
  );
  const preferred = sortBy(usable, [
    (score) => Number(score !== run.gatedScore),
    ({ phase }) => Number(phase === "before"),
    ({ filter }) => Number(filter !== "flexible-extract"),
  ]);
  const scores = uniqBy(preferred, ({ task }) => task);
  return (scores.length > 0 ? scores : [null]).map((gatedScore) => ({ ...run, gatedScore }));
}

function labelOf(run: NamedRun, byLengths: boolean): string {
  if (run.kind === "accuracy") return run.gatedScore ? taskInWords(run.gatedScore) : "No score";
  const lengths = byLengths && lengthsLabel(run);
  return lengths ? `${run.lengthsMeasured ? "About " : ""}${lengths}` : "";
}

/** One model's measured lengths were already sorted into workloads as its runs arrived, so only other models' join. */
function mayJoin(runs: NamedRun[], others: NamedRun[]): boolean {
  const [[own], [other]] = [runs, others];
  const isNear = (a: number | null, b: number | null): boolean => Boolean(a && b && Math.max(a / b, b / a) <= NEAR);
  if (!own?.lengthsMeasured || !other || !isNear(own.isl, other.isl) || !isNear(own.osl, other.osl)) return false;
  const models = new Set(runs.map(({ model }) => model));
  return !others.some(({ model, lengthsMeasured }) => lengthsMeasured && models.has(model));
}

export function workloadsOf(runs: NamedRun[], byLengths: boolean): Map<string, NamedRun[]> {
  const exact = groupBy(runs, (run) => labelOf(run, byLengths));
  if (!byLengths) return exact;
  const joined = new Map<string, NamedRun[]>();
  for (const [label, own] of sortBy(
    [...exact],
    [([, [first]]) => Number(first?.lengthsMeasured), ([, all]) => -all.length],
  )) {
    const home = [...joined.values()].find((others) => mayJoin(own, others));
    if (home) home.push(...own);
    else joined.set(label, own);
  }
  return joined;
}
