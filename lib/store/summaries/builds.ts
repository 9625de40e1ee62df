import { maxBy, minBy, sumBy, uniq, uniqBy } from "es-toolkit";
import { sql } from "kysely";
import type { Build } from "@/lib/domain/release/baselines";
import { type BranchSettings, roleOfBranch } from "@/lib/domain/runs/branches";
import { onOwnBranch } from "@/lib/domain/runs/counting";
import { normaliseHardware } from "@/lib/domain/runs/names";
import type { Db } from "@/lib/store/db";
import { anyOf, count, query, rowsOf } from "@/lib/store/query";
import { counted } from "@/lib/store/runs/counting";
import type { Tables } from "@/lib/store/tables";
import { isPresent } from "@/lib/util/collections";

/** The builds' runs, by branch and hardware. `fullAt` leaves out smoke runs. */
async function testedIn(tx: Db, names: string[]) {
  const rows = await rowsOf(
    query
      .selectFrom("Run")
      .select(({ fn }) => [
        "build",
        "branch",
        "branchRole",
        "hardware",
        count().as("runs"),
        fn.min("startedAt").as("firstAt"),
        fn
          .min<Date | null>("startedAt")
          .filterWhere(counted("tally", { anyBranch: true }))
          .as("fullAt"),
        fn.max("startedAt").as("lastAt"),
        fn.max("receivedAt").as("receivedAt"),
      ])
      .where("build", "=", anyOf(names))
      .where(counted("build"))
      .groupBy(["build", "branch", "branchRole", "hardware"]),
    tx,
  );
  return rows.map((row) => ({ ...row, startedAt: row.firstAt.toISOString() }));
}

/** The builds' plans, by branch and hardware. A job that does not say its branch is taken to be on main, as a run is. */
async function plannedIn(tx: Db, names: string[], branches: BranchSettings) {
  const rows = await rowsOf(
    query
      .selectFrom("PlannedTest")
      .select(({ fn }) => [
        "build",
        "branch",
        "hardware",
        count(sql`"testKey" <> ''`).as("tests"),
        fn.min("plannedAt").as("firstAt"),
      ])
      .select(count(sql`"testKey" = ''`).as("emptyJobs"))
      .where("build", "=", anyOf(names))
      .groupBy(["build", "branch", "hardware"]),
    tx,
  );
  return rows.map((row) => ({
    ...row,
    hardware: row.hardware ? normaliseHardware(row.hardware) : null,
    branchRole: row.branch ? roleOfBranch(row.branch, branches) : ("main" as const),
    startedAt: (row.firstAt ?? new Date(0)).toISOString(),
  }));
}

const earliest = (times: (Date | null)[]): Date | null => minBy(times.filter(isPresent), Number) ?? null;
const latest = (times: Date[]): Date | null => maxBy(times, Number) ?? null;

export async function summariseBuilds(tx: Db, names: string[], branches: BranchSettings): Promise<void> {
  const [tested, planned] = [await testedIn(tx, names), await plannedIn(tx, names, branches)];
  const data = names.flatMap((name): Tables["Build"][] => {
    const [runs, allPlans] = [
      onOwnBranch(tested.filter(({ build }) => build === name)),
      planned.filter(({ build }) => build === name),
    ];
    const own = runs.length > 0 ? runs : onOwnBranch(allPlans);
    const [first] = own;
    if (!first) return [];
    const plans = allPlans.filter(
      ({ branch, branchRole }) =>
        !branch || branch === first.branch || (branchRole === "main" && first.branchRole === "main"),
    );
    const hardware = uniq(runs.filter(({ fullAt }) => fullAt).map((each) => each.hardware ?? ""));
    const gaps = plans.flatMap((plan) => {
      const hasResults = plan.hardware === null ? hardware.length > 0 : hardware.includes(plan.hardware);
      return plan.emptyJobs > 0 || !hasResults
        ? [{ hardware: plan.hardware, planned: plan.emptyJobs > 0 ? 0 : plan.tests }]
        : [];
    });
    return [
      {
        name,
        branch:
          own
            .map(({ branch }) => branch)
            .sort()
            .find(Boolean) ?? null,
        branchRole: first.branchRole,
        runs: sumBy(runs, (each) => each.runs),
        hardware,
        gaps: uniqBy(gaps, (gap) => gap.hardware),
        firstAt: earliest(runs.map(({ fullAt }) => fullAt)) ?? earliest(own.map(({ firstAt }) => firstAt)),
        lastAt: latest(runs.map(({ lastAt }) => lastAt)),
        receivedAt: latest(runs.map(({ receivedAt }) => receivedAt)),
      },
    ];
  });
  await tx.build.deleteMany({ where: { name: { in: names } } });
  await tx.build.createMany({ data });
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
