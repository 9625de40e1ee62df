import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import { groupBy } from "@/lib/util/collections";
import { byPosition, Candidates, type Reference } from "./reference";

/** Every run of a case with its reference, oldest first, in one pass. */
export function* withReferences(runs: HistoryRun[]): Generator<{ run: HistoryRun; reference: Reference }> {
  const candidates = new Candidates();
  // Runs that started together are not earlier than one another.
  for (const tied of groupBy(runs.toSorted(byPosition), (run) => run.position).values()) {
    for (const run of tied) yield { run, reference: candidates.referenceFor(run) };
    for (const run of tied) candidates.add(run);
  }
}
