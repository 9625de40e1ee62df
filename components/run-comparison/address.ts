/** What Compare's address asks of the API. */
import { uniq } from "es-toolkit";
import { idsIn } from "@/lib/domain/run-comparison/address";

export const STATE = ["runs", "reference"] as const;

export const comparedIds = (runs: string | null | undefined): string[] => uniq(idsIn(runs ?? ""));

export function comparisonQuery(ids: string[], reference: string | null | undefined): { runs: string } {
  return { runs: (reference && ids.includes(reference) ? uniq([reference, ...ids]) : ids).join() };
}

/** The same whichever run is the reference, so that choosing another fetches no chart again. */
export const chartsQuery = (ids: string[]): { runs: string } => ({ runs: ids.join() });
