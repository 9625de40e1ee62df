import type { ReadFile, ScoreSet } from "@/lib/domain/ingest/evidence";
import { modelKey } from "@/lib/domain/runs/names";
import { groupBy } from "@/lib/util/collections";

/** An evaluation that broke off does not count once a retry has finished it, and otherwise counts once. */
export function lastAttempts<T extends ScoreSet>(sets: T[]): T[] {
  const attempts = groupBy(sets, ({ id }) => id);
  return sets.filter((set) => {
    const all = set.incomplete && set.id ? attempts.get(set.id) : undefined;
    return !all || (all.every(({ incomplete }) => incomplete) && all.at(-1) === set);
  });
}

/** Why one of a run's evaluations has no scores, in its tool's words. */
export function unfinishedEvaluation(files: ReadFile[], onlyModel: string | undefined): string | undefined {
  const sets = lastAttempts(files.flatMap(({ evidence }) => evidence.scoreSets ?? []));
  const isOwn = ({ fields }: ScoreSet): boolean => !onlyModel || !fields.model || modelKey(fields.model) === onlyModel;
  return sets.findLast((set) => set.incomplete && isOwn(set))?.incomplete;
}
