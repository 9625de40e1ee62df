/** The runs that Performance and Hardware draw. */
import { sql } from "kysely";
import type { RunFilter } from "@/lib/domain/runs/filters";
import type { RunSummary } from "@/lib/domain/runs/run";
import { anyIn, anyOf, count, listOf, query, rowsOf } from "@/lib/store/query";
import { counted } from "@/lib/store/runs/counting";
import { runsMatching } from "@/lib/store/runs/filter";
import { summaries, summariesOf } from "@/lib/store/runs/rows";
import { casesUnderLoad, type Lengths } from "./workloads";

/** For a subquery, in which `caseId` names a column of the outer one. */
function chartedIn(caseId: string, { branch, from, to }: RunFilter) {
  return runsMatching({ branch, from, to, countsFor: "chart" })
    .select("Run.id")
    .where("caseId", "=", sql.ref<string>(caseId));
}

const latestIn: typeof chartedIn = (caseId, filter) =>
  chartedIn(caseId, filter).orderBy("position", "desc").orderBy("Run.id", "desc");
const oldestFirst = summaries.orderBy("position").orderBy("id");

/** For each matching case: its latest run, and its latest full load that passed where that is another. Oldest first. */
export function latestRuns(filter: RunFilter, lengths: Lengths, modelKeys?: string[]): Promise<RunSummary[]> {
  const latest = latestIn("Case.id", filter).limit(1);
  const latestFull = latest.where(counted("baseline")).where(sql<boolean>`(brief ->> 'hasLoad')::boolean`);
  const ids = casesUnderLoad(filter, lengths)
    .select(sql<string>`unnest(ARRAY[${latest}, ${latestFull}])`.as("id"))
    .$if(Boolean(modelKeys), (cases) => cases.where("modelKey", "=", anyOf(modelKeys ?? [])));
  return summariesOf(oldestFirst.where("id", "=", anyIn(ids)));
}

/** Past this many runs, one history is as good to show as another. */
const ENOUGH_RUNS = 100;

export async function runCountsOf(caseIds: string[], filter: RunFilter): Promise<Map<string, number>> {
  const runs = query.selectFrom(chartedIn("value", filter).limit(ENOUGH_RUNS).as("some")).select(count().as("runs"));
  const rows = await rowsOf(query.selectFrom(listOf(caseIds).as("cases")).select(["value", runs.as("runs")]));
  return new Map(rows.map(({ value, runs }) => [value, runs ?? 0]));
}

/** The latest runs of each of some cases, oldest first. */
export function chartedRunsOf(caseIds: string[], filter: RunFilter, each: number): Promise<RunSummary[]> {
  const latest = latestIn("value", filter).limit(each);
  const ids = query.selectFrom(listOf(caseIds).as("cases")).crossJoinLateral(latest.as("latest")).select("id");
  return summariesOf(oldestFirst.where("id", "=", anyIn(ids)));
}
