import { sum } from "es-toolkit";
import { sql } from "kysely";
import type { Build } from "@/lib/domain/release/baselines";
import { type BranchSettings, roleOfBranch } from "@/lib/domain/runs/branches";
import { onOwnBranch } from "@/lib/domain/runs/counting";
import type { Db } from "@/lib/store/db";
import { REPEATS_FAILED } from "@/lib/store/failures/unresolved";
import { anyOf, count, execute, query, rowsOf } from "@/lib/store/query";
import { counted, run } from "@/lib/store/runs/counting";
import { groupBy, isPresent } from "@/lib/util/collections";

const earliest = (times: (Date | null)[]): Date | null => times.filter(isPresent).sort((a, b) => +a - +b)[0] ?? null;
const latest = (times: Date[]): Date => new Date(Math.max(...times.map(Number)));

/** Each build's runs on each branch. A smoke run does not date a build that has had a full one. */
function testedOf(names: string[]) {
  const full = counted("tally", { anyBranch: true });
  return query
    .selectFrom("Run")
    .select(({ fn }) => [
      "build",
      "branch",
      "branchRole",
      count().as("runs"),
      fn.coalesce(fn.min("startedAt").filterWhere(full), fn.min("startedAt")).as("firstAt"),
      fn.min("startedAt").as("startedAt"),
      fn.max("startedAt").as("lastAt"),
      fn.max("receivedAt").as("receivedAt"),
    ])
    .where("build", "=", anyOf(names))
    .where(counted("build"))
    .groupBy(["build", "branch", "branchRole"]);
}

/** A test that both failed and passed in full, in one case on one build and branch. */
function flakesOf(names: string[]) {
  const counting = counted("tally", { anyBranch: true });
  const repeats = query
    .selectFrom("Run as other")
    .select(["id", "startedAt"])
    .where(sql<boolean>`(other."caseId", other.build) = (failed."caseId", failed.build)`)
    .where("verdict", "=", "pass")
    .where(counting)
    .where(REPEATS_FAILED);
  const failed = query.selectFrom("Run").selectAll().where("build", "=", anyOf(names));
  return query
    .selectFrom(
      failed
        .where(run("verdict", "=", "fail"))
        .where(counting)
        .as("failed"),
    )
    .crossJoinLateral(repeats.as("passed"))
    .select(({ fn }) => [
      "build",
      "caseId",
      "branch",
      fn.count("passed.id").distinct().as("passed"),
      fn.count("failed.id").distinct().as("failed"),
      fn.max(fn("greatest", ["failed.startedAt", "passed.startedAt"])).as("lastAt"),
    ])
    .groupBy(["build", "caseId", "branch"]);
}

export async function summariseBuilds(tx: Db, names: string[], branches: BranchSettings): Promise<void> {
  const tested = groupBy(await rowsOf(testedOf(names), tx), ({ build }) => build);
  const plans = await tx.plannedTest.groupBy({
    by: ["build", "branch"],
    where: { build: { in: names } },
    _min: { plannedAt: true },
  });
  const data = names.flatMap((name) => {
    const runs = onOwnBranch(
      (tested.get(name) ?? []).map((row) => ({ ...row, startedAt: row.startedAt.toISOString() })),
    );
    // A job that does not say its branch is taken to be on main, as a run is.
    const planned = onOwnBranch(
      plans
        .filter(({ build }) => build === name)
        .map(({ branch, _min: { plannedAt } }) => ({
          branch,
          branchRole: branch ? roleOfBranch(branch, branches) : ("main" as const),
          firstAt: plannedAt,
          startedAt: (plannedAt ?? new Date(0)).toISOString(),
        })),
    );
    const own = runs.length > 0 ? runs : planned;
    if (!own[0]) return [];
    return {
      name,
      branch: own.map(({ branch }) => branch).sort()[0] || null,
      branchRole: own[0].branchRole,
      runs: sum(runs.map((each) => each.runs)),
      firstAt: earliest(own.map(({ firstAt }) => firstAt)),
      lastAt: runs[0] && latest(runs.map(({ lastAt }) => lastAt)),
      receivedAt: runs[0] && latest(runs.map(({ receivedAt }) => receivedAt)),
    };
  });
  await tx.build.deleteMany({ where: { name: { in: names } } });
  await tx.build.createMany({ data });
  await tx.flake.deleteMany({ where: { build: { in: names } } });
  const columns = ["build", "caseId", "branch", "passed", "failed", "lastAt"] as const;
  await execute(query.insertInto("Flake").columns(columns).expression(flakesOf(names)), tx);
}

/** The one that was first tested last comes first, so that running an old build again does not make it the latest. */
export async function buildsFrom(offset: number, limit: number): Promise<Build[]> {
  const rows = await rowsOf(
    query
      .selectFrom("Build")
      .select(["name", "branch", "branchRole", "runs", "firstAt", "lastAt"])
      .orderBy("firstAt", (order) => order.desc().nullsLast())
      .orderBy("receivedAt", "desc")
      .orderBy("name", "desc")
      .offset(offset)
      .limit(limit),
  );
  return rows.map((row) => ({
    ...row,
    firstAt: row.firstAt?.toISOString() ?? null,
    lastAt: row.lastAt?.toISOString() ?? null,
  }));
}
