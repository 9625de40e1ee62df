import { experimentOf } from "@/lib/analysis/experiments/experiment";
import { pageOf } from "@/lib/domain/api/paging";
import type { List, PageQuery } from "@/lib/domain/api/queries";
import { type Experiment, type ExperimentRow, experimentRowSchema } from "@/lib/domain/experiments/experiments";
import { experimentNames, trialsOf } from "@/lib/store/experiments/trials";
import { groupBy } from "@/lib/util/collections";
import { orNotFound } from "@/lib/util/problem";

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
