import {
  type Configurations,
  configurationsOf,
  measuresOf,
  type Question,
} from "@/lib/analysis/explore/configurations";
import { type ExploredRun, MOST_RUNS } from "@/lib/domain/explore/runs";
import { isOutcome } from "@/lib/domain/explore/values";
import type { RunFilter } from "@/lib/domain/runs/filters";
import { withinWordDays } from "@/lib/services/search/word-days";
import { exploredRuns } from "@/lib/store/explore/runs";
import { countRuns } from "@/lib/store/runs/list";
import { formatCount } from "@/lib/util/display";
import { Problem } from "@/lib/util/problem";

/** Finding each configuration's latest build takes a sort of every matching run. */
const MOST_MATCHING = 50_000;

function tooMany(most: number): Problem {
  return new Problem(
    422,
    `Over ${formatCount(most)} runs match, which is too many. Narrow them by study, model, hardware or date.`,
  );
}

export async function readExploredRuns(filter: RunFilter, question: Question): Promise<ExploredRun[]> {
  const [narrowed, most] = [await withinWordDays(filter), filter.study ? MOST_RUNS : MOST_MATCHING];
  if ((await countRuns(narrowed, most)) > most) throw tooMany(most);
  const { apart = [] } = question;
  const settings = apart.filter((each) => !isOutcome(each));
  const runs = await exploredRuns(narrowed, [...measuresOf(question), ...apart], settings, MOST_RUNS + 1);
  if (runs.length > MOST_RUNS) throw tooMany(MOST_RUNS);
  return runs;
}

/** The configurations among the matching runs, with their medians, and whether each meets the limits. */
export async function readConfigurations(filter: RunFilter, question: Question): Promise<Configurations> {
  return configurationsOf(await readExploredRuns(filter, question), filter, question);
}
