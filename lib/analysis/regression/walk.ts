import { groupBy } from "@/lib/domain/collections";
import type { HistoryRun } from "@/lib/domain/judgement";
import { byStart, Candidates, type Reference } from "./reference";

/** Every run of a case with its reference, oldest first, in one pass. */
export function* withReferences(runs: HistoryRun[]): Generator<{ run: HistoryRun; reference: Reference }> {
  const candidates = new Candidates();
  // Runs that started together are not earlier than one another.
  for (const together of groupBy(runs.toSorted(byStart), (run) => run.startedAt).values()) {
    for (const run of together) yield { run, reference: candidates.referenceFor(run) };
    for (const run of together) candidates.add(run);
  }
}
