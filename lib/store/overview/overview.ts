import { sql } from "kysely";
import type { RunFilter } from "@/lib/domain/runs/filters";
import type { RunSummary } from "@/lib/domain/runs/run";
import { allOf, bracketed, count, firstOf, query, rowsOf } from "@/lib/store/query";
import { casesMatching } from "@/lib/store/runs/cases";
import { counted, run } from "@/lib/store/runs/counting";
import { REGRESSED, runConditions, runsMatching } from "@/lib/store/runs/filter";
import { SUMMARY_COLUMNS, summariesOf, toSummary } from "@/lib/store/runs/rows";

const MAIN_FIRST = sql`array_position(ARRAY['main', 'release', 'other'], "branchRole")`;

/** For each hardware, its latest build, and its latest run that has no build. Main comes before any other branch. */
export function latestOnEachHardware() {
  const build = query
    .selectFrom("Build")
    .select(["name", "branch", "branchRole", "firstAt", "lastAt"])
    .where(sql<boolean>`coalesce(gpus.hardware, '') = ANY("Build".hardware)`)
    .orderBy(MAIN_FIRST)
    .orderBy("firstAt", "desc")
    .orderBy("receivedAt", "desc")
    .limit(1);
  const unnamed = (["main", "release", "other"] as const).map((role) =>
    query
      .selectFrom("Run")
      .select(["startedAt as runAt", "branch as runBranch", "branchRole as runRole"])
      .where("build", "is", null)
      .where(sql<boolean>`"Run".hardware IS NOT DISTINCT FROM gpus.hardware`)
      .where("branchRole", "=", role)
      .where(counted("tally", { anyBranch: true }))
      .orderBy("startedAt", "desc")
      .limit(1),
  );
  const firstUnnamed = sql<
    NonNullable<(typeof unnamed)[number]["expressionType"]>
  >`(${sql.join(unnamed, sql` UNION ALL `)} LIMIT 1)`;
  return rowsOf(
    query
      .selectFrom(casesMatching().select("hardware").distinct().as("gpus"))
      .leftJoinLateral(build.as("build"), (join) => join.onTrue())
      .leftJoinLateral(firstUnnamed.as("unnamed"), (join) => join.onTrue())
      .selectAll(),
  );
}

/** By the place of each filter in the list, and by verdict. */
export function talliesOf(filters: RunFilter[]) {
  const [first, ...others] = filters.map((filter, place) =>
    runsMatching(filter)
      .select(({ fn }) => [
        sql.lit(place).as("place"),
        "verdict",
        count().as("runs"),
        count(REGRESSED).as("regressed"),
        fn.max("startedAt").as("lastAt"),
      ])
      .groupBy("verdict"),
  );
  return first ? rowsOf(others.reduce((all, each) => all.unionAll(bracketed(each)), first)) : [];
}

const inAnyOf = (filters: RunFilter[]) => run.or(filters.map((filter) => allOf(runConditions(filter))));

/** The failed runs under any of the filters, then the invalid ones. */
export function troubledRunsIn(filters: RunFilter[], limit: number): Promise<RunSummary[]> {
  const troubled = runsMatching({ verdict: "fail,invalid" }).where(inAnyOf(filters)).select(SUMMARY_COLUMNS);
  return summariesOf(troubled.orderBy("verdict").orderBy("startedAt", "desc").orderBy("id").limit(limit));
}

/** How many failures are unresolved, and the latest of them that lie outside these filters. */
export async function unresolvedFailures(
  outside: RunFilter[],
  limit: number,
): Promise<{ total: number; runs: RunSummary[] }> {
  const isInside = sql<boolean>`coalesce(${inAnyOf(outside)}, FALSE)`;
  const rows = await rowsOf(
    runsMatching({ unresolved: true })
      .select([...SUMMARY_COLUMNS, isInside.as("isInside"), sql<number>`(count(*) OVER ())::int`.as("total")])
      .orderBy("isInside")
      .orderBy("startedAt", "desc")
      .orderBy("id")
      .limit(limit),
  );
  return { total: rows[0]?.total ?? 0, runs: rows.filter((row) => !row.isInside).map(toSummary) };
}

/** Newest first. */
export function buildsWithGaps(limit: number) {
  return rowsOf(
    query
      .selectFrom("Build")
      .select(["name", "branchRole", "firstAt", "gaps"])
      .where(sql<boolean>`gaps <> '[]'`)
      .where("firstAt", "is not", null)
      .orderBy(MAIN_FIRST)
      .orderBy("firstAt", "desc")
      .limit(limit),
  );
}

export async function lastStartOf(filter: RunFilter): Promise<string | null> {
  const latest = runsMatching({ ...filter, countsFor: "build" })
    .select("startedAt")
    .orderBy("startedAt", "desc");
  return (await firstOf(latest.limit(1)))?.startedAt.toISOString() ?? null;
}

/** Whether any run that counts is on main or a release branch. */
export async function hasRunsOnReleaseLines(): Promise<boolean> {
  return Boolean(
    await firstOf(runsMatching({ countsFor: "tally" }).select("id").orderBy("startedAt", "desc").limit(1)),
  );
}
