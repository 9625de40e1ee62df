import { accuracyPanels } from "@/lib/analysis/accuracy/scores";
import type { Accuracy, AccuracyQuery } from "@/lib/domain/accuracy/accuracy";
import { scoredRuns } from "@/lib/store/runs/charts";

const MOST_RUNS = 1000;

export async function accuracyView({ score, models, ...filter }: AccuracyQuery): Promise<Accuracy> {
  const runs = await scoredRuns(filter, MOST_RUNS);
  const panels = accuracyPanels(runs, score);
  return { ...panels, models: panels.models.slice(0, models), truncated: runs.length === MOST_RUNS };
}
