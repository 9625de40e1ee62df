import { experimentOf } from "@/lib/analysis/experiments/experiment";
import { groupBy } from "@/lib/domain/collections";
import { type Experiment, type ExperimentRow, experimentRowSchema } from "@/lib/domain/experiments";
import { pageOf } from "@/lib/domain/paging";
import { orNotFound } from "@/lib/domain/problem";
import type { List, PageQuery } from "@/lib/domain/queries";
import { experimentNames, trialsOf } from "@/lib/store/release/trials";

export async function getExperiment(name: string): Promise<Experiment> {
  const trials = await trialsOf([name]);
  orNotFound(trials[0], `trial of an experiment ${name}`);
  return experimentOf(name, trials);
}

export async function listExperiments(query: PageQuery): Promise<List<ExperimentRow>> {
  const { items: names, nextCursor } = pageOf(await experimentNames(), query);
  const trials = groupBy(await trialsOf(names), ({ experiment }) => experiment);
  return {
    items: names.map((name) => experimentRowSchema.parse(experimentOf(name, trials.get(name) ?? []))),
    nextCursor,
  };
}
