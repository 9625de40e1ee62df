import { capacityOf, RATE_MEASURES } from "@/lib/analysis/capacity/capacity";
import { configurationsOf } from "@/lib/analysis/explore/configurations";
import type { Capacity, CapacityQuery } from "@/lib/domain/capacity/capacity";
import { readExploredRuns } from "@/lib/services/explore/configurations";
import { readSettings } from "@/lib/store/settings/settings";
import { Problem } from "@/lib/util/problem";

export async function capacityView({ requestRate, limits, ...asked }: CapacityQuery): Promise<Capacity> {
  if (!asked.model && !asked.study) throw new Problem(422, "model is missing. Name a model, or a study.");
  const without = [asked.without, !asked.study && "study"].filter(Boolean).join() || undefined;
  const [filter, question] = [
    { kind: "perf,stress", ...asked, without },
    { measures: RATE_MEASURES, limits },
  ];
  const [runs, { hardware: facts, costs }] = [await readExploredRuns(filter, question), await readSettings()];
  const { configurations } = configurationsOf(runs, filter, question);
  const seen = runs.map(({ hardware }) => hardware);
  const { warnings, ...found } = capacityOf(configurations, seen, { requestRate, limits }, facts);
  const none = runs.length === 0 ? ["No run has this model and these lengths, under these filters."] : [];
  return { ...found, nextCursor: null, currency: costs.currency, warnings: [...none, ...warnings] };
}
