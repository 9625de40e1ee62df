import { sql } from "kysely";
import type { CaseFields, JudgedRun } from "@/lib/domain/runs/run";
import type { Placeholders } from "@/lib/store/placeholder";
import { allOf, anyOf, prepared, query, rowsOf, tableOf } from "@/lib/store/query";
import { counted } from "@/lib/store/runs/counting";
import { caseConditions } from "@/lib/store/runs/filter";
import { familyOf, summaries, toSummary } from "@/lib/store/runs/rows";
import { known } from "@/lib/util/collections";
import { storable } from "@/lib/util/text";

/** What runs have given as `bisect`. */
export async function bisectNames(): Promise<string[]> {
  const rows = await rowsOf(query.selectFrom("Run").select("bisect").distinct().where("bisect", "is not", null));
  return rows.flatMap(({ bisect }) => bisect ?? []);
}

export async function bisectRuns(names: string[]) {
  const countOf = (field: "commitsSinceGood" | "commitsToBad") =>
    sql<number | null>`(detail ->> ${sql.lit(field)})::int`.as(field);
  const rows = await rowsOf(
    summaries
      .select([countOf("commitsSinceGood"), countOf("commitsToBad")])
      .where("bisect", "=", anyOf(names))
      .where("excluded", "is", null),
  );
  return rows.map(({ commitsSinceGood, commitsToBad, ...row }) => ({
    ...toSummary(row),
    commitsSinceGood,
    commitsToBad,
  }));
}

const ofFamily = (run: CaseFields) =>
  query
    .selectFrom("Run")
    .where("family", "=", storable(familyOf(run)))
    .where(counted("history"));

const newestBuilds = prepared(({ families }: Placeholders<{ families: { value: string }[] }>) => {
  const newest = query
    .selectFrom("Run")
    .select(["build", "startedAt"])
    .where("family", "=", sql.ref<string>("families.value"))
    .where(counted("history"))
    // The first is never the later. Asked for equals, the planner would expect few, and read the whole family.
    .where(sql<boolean>`left(position, 24) >= right(position, 24)`)
    .orderBy("startedAt", "desc")
    .limit(sql.lit(1));
  return query
    .selectFrom(tableOf(families, { value: "text" }).as("families"))
    .crossJoinLateral(newest.as("newest"))
    .selectAll();
});

/** For each family, the first run of its newest build. Such a run has one time twice for its position. */
export async function newestBuildsOf(
  families: string[],
): Promise<Map<string, { build: string | null; startedAt: Date }>> {
  const rows = await newestBuilds({ families: families.map((value) => ({ value })) });
  return new Map(rows.map((row) => [row.value, row]));
}

/** The ends of each regression of this model, hardware and kind. */
export async function regressionRangesOf(run: CaseFields) {
  const cases = query
    .selectFrom("Case")
    .select("id")
    .where(allOf(caseConditions(known({ model: run.model, hardware: run.hardware }))));
  const rows = await rowsOf(
    query
      .selectFrom("Regression")
      .innerJoin("Run as bad", "bad.id", "firstBadId")
      .innerJoin("Run as good", (join) => join.on("good.id", "=", sql<string>`episodes #>> '{0,lastGoodId}'`))
      .select(["good.build as lastGood", "bad.build as firstBad", "bad.branch", "bad.startedAt"])
      .where("Regression.caseId", "in", cases)
      .where("bad.family", "=", storable(familyOf(run)))
      .orderBy("bad.startedAt"),
  );
  return rows.map(({ startedAt, ...range }) => ({ ...range, firstBadAt: startedAt.toISOString() }));
}

export async function wasTestedBefore(run: JudgedRun, time: string): Promise<boolean> {
  const earlier = ofFamily(run).select("id").where("build", "=", run.build).where("startedAt", "<=", new Date(time));
  return (await rowsOf(earlier.limit(1))).length > 0;
}
