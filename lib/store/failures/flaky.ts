import { sql } from "kysely";
import type { FlakyCase } from "@/lib/domain/failures/failures";
import type { RunFilter } from "@/lib/domain/runs/filters";
import type { Db } from "@/lib/store/db";
import { anyOf, count, execute, query, rowsOf } from "@/lib/store/query";
import { toCase } from "@/lib/store/runs/cases";
import { counted, run } from "@/lib/store/runs/counting";
import { runsMatching } from "@/lib/store/runs/filter";
import { REPEATS_FAILED } from "./unresolved";

const KEY = ["build", "caseId", "branch"] as const;
const sameKeyAs = (table: string) =>
  sql<boolean>`(build, "caseId", branch) = (${sql.join(KEY.map((column) => sql.id(table, column)))})`;

/** Finds the cases in which a test both failed and passed in full, on one of these builds and one branch. */
export async function summariseFlakes(tx: Db, builds: string[]): Promise<void> {
  const counting = counted("tally", { anyBranch: true });
  const passes = query.selectFrom("Run as other").select("id").where("verdict", "=", "pass").where(counting);
  const flaky = query
    .selectFrom("Run as failed")
    .select(KEY)
    .distinct()
    .where("build", "=", anyOf(builds))
    .where("verdict", "=", "fail")
    .where(counting)
    .where(({ exists }) => exists(passes.where(sameKeyAs("failed")).where(REPEATS_FAILED)));
  const tally = query
    .selectFrom("Run")
    .select(({ fn }) => [
      count(run("verdict", "=", "pass")).as("passed"),
      count(run("verdict", "=", "fail")).as("failed"),
      fn.max("startedAt").as("lastAt"),
    ])
    .where(sameKeyAs("flaky"))
    .where(counting);
  const flakes = query.selectFrom(flaky.as("flaky")).crossJoinLateral(tally.as("tally")).selectAll();
  await tx.flake.deleteMany({ where: { build: { in: builds } } });
  await execute(
    query
      .insertInto("Flake")
      .columns([...KEY, "passed", "failed", "lastAt"])
      .expression(flakes),
    tx,
  );
}

/** Those with a failed run that fits the filter, latest first. */
export async function flakyCases(filter: RunFilter, offset: number, limit: number): Promise<FlakyCase[]> {
  const failures = runsMatching(filter).select("id").where("verdict", "=", "fail").where(sameKeyAs("Flake"));
  const rows = await rowsOf(
    query
      .selectFrom("Flake")
      .innerJoin("Case", "Case.id", "caseId")
      .select(["id", "fields", "build", "branch", "passed", "failed", "lastAt"])
      // OFFSET 0 has it look up each flake's runs, and not go through every failure.
      .where(({ exists }) => exists(failures.offset(0)))
      .orderBy(sql`"lastAt" DESC, id, build, branch`)
      .offset(offset)
      .limit(limit),
  );
  return rows.map(({ id, fields, lastAt, ...flake }) => ({
    case: toCase({ id, fields }),
    ...flake,
    lastAt: lastAt.toISOString(),
  }));
}
