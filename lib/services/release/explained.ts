import type { Pair } from "@/lib/analysis/release/pair";
import { typicalRunsOf } from "@/lib/analysis/release/typical-runs";
import type { ComparedCase } from "@/lib/domain/release/comparison";
import { explainPairs } from "@/lib/services/explanation/explanation";

/** Gives each case that regressed its reason. It reads their runs in full, so pass only the cases that are shown. */
export async function explained(cases: ComparedCase[], pairs: Pair[]): Promise<ComparedCase[]> {
  const pairOf = new Map(pairs.map((pair) => [pair.key, pair]));
  const wanted = cases.flatMap((each) => {
    const regressed = each.metrics.filter(({ status }) => status === "regressed").map(({ metric }) => metric);
    const pair = pairOf.get(each.key);
    const runs = pair && regressed.length > 0 ? typicalRunsOf(each, pair) : null;
    return runs ? [{ key: each.key, ...runs, regressed }] : [];
  });
  const reasons = await explainPairs(wanted);
  const reasonOf = new Map(wanted.map(({ key }, at) => [key, reasons[at]]));
  return cases.map((each) => ({ ...each, explanation: reasonOf.get(each.key) ?? null }));
}
