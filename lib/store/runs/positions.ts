/** A run's position in its case's history, and the marking of the runs that a change there puts in doubt. */

import { minBy, uniqBy } from "es-toolkit";
import { sql } from "kysely";
import { countsFor, type StandingFor } from "@/lib/domain/runs/counting";
import { positionOf } from "@/lib/domain/runs/position";
import type { Db } from "@/lib/store/db";
import { type Given, mapGiven, type Placeholders } from "@/lib/store/placeholder";
import { anyIn, prepared, query, rowsOf, tableOf } from "@/lib/store/query";
import { groupBy } from "@/lib/util/collections";
import { counted } from "./counting";

/** The runs that share a build's place: those of one model, hardware and kind, which are locked together. */
export interface BuildGroup {
  family: string;
  build: string | null;
  branch: string;
}

export interface Place {
  caseId: string;
  family: string;
  position: string;
  startedAt: string | Date;
}

/** A run's place and its build's group. */
export const PLACE_COLUMNS = ["caseId", "family", "build", "branch", "startedAt", "position"] as const;

const keyOf = ({ family, build, branch }: BuildGroup): string => JSON.stringify([family, build, branch]);

function firstStartsOf(groups: Given<BuildGroup[]>) {
  const given = mapGiven(groups, (all) =>
    uniqBy(all, keyOf).map(({ family, build, branch }) => ({ family, build, branch })),
  );
  return query
    .selectFrom(tableOf(given, { family: "text", build: "text", branch: "text" }).as("given"))
    .selectAll("given")
    .select((outer) =>
      outer
        .selectFrom("Run")
        .select("startedAt")
        .whereRef("Run.family", "=", "given.family")
        .whereRef("Run.build", "=", "given.build")
        .whereRef("Run.branch", "=", "given.branch")
        .where(counted("build"))
        .orderBy("startedAt")
        .limit(sql.lit(1))
        .as("firstAt"),
    );
}

const firstStarts = prepared(({ groups }: Placeholders<{ groups: BuildGroup[] }>) => firstStartsOf(groups));

type NewRun = BuildGroup & { startedAt: string } & Omit<StandingFor<"build">, "excluded">;

/** Gives new runs their positions. `moved` has the builds that they show to be older than was known. */
export async function withPositions<Run extends NewRun>(
  tx: Db,
  runs: Run[],
): Promise<{ placed: (Run & { position: string })[]; moved: BuildGroup[] }> {
  const stored = await firstStarts({ groups: runs }, tx);
  const known = new Map(stored.map((group) => [keyOf(group), group.firstAt?.toISOString()]));
  const moved: BuildGroup[] = [];
  const counting = runs.filter((run) => run.build && countsFor("build", { ...run, excluded: null }));
  for (const [key, own] of groupBy(counting, keyOf)) {
    const [first, before] = [minBy(own, ({ startedAt }) => Date.parse(startedAt)), known.get(key)];
    if (!first || (before && before <= first.startedAt)) continue;
    known.set(key, first.startedAt);
    if (before) moved.push(first);
  }
  return { moved, placed: runs.map((run) => ({ ...run, position: positionOf(run.startedAt, known.get(keyOf(run))) })) };
}

/** Works out the positions in these builds again. Resolves to where each run that moved was, and where it is now. */
export async function reposition(
  tx: Db,
  groups: BuildGroup[],
): Promise<(Place & { id: string; build: string | null })[]> {
  if (groups.length === 0) return [];
  const iso = (time: unknown) => sql`to_char(${time}, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
  const placed = query
    .selectFrom(firstStartsOf(groups).as("own"))
    .innerJoin("Run", (join) =>
      join
        .onRef("Run.family", "=", "own.family")
        .onRef("Run.build", "=", "own.build")
        .onRef("Run.branch", "=", "own.branch"),
    )
    .select(["id", "position as before"])
    .select(sql<string>`${iso(sql`least("firstAt", "startedAt")`)} || ${iso(sql`"startedAt"`)}`.as("after"));
  const moved = await rowsOf(
    query
      .updateTable("Run")
      .from(placed.as("placed"))
      .set((row) => ({ position: row.ref("after"), stale: true }))
      .whereRef("Run.id", "=", "placed.id")
      .whereRef("before", "!=", "after")
      .returning(["Run.id", "caseId", "family", "startedAt", "build", "position", "before"]),
    tx,
  );
  return moved.flatMap(({ before, ...place }) => [place, { ...place, position: before }]);
}

/** Marks the later runs of these cases, and the later runs of similar cases that borrow their noise. */
export function markingLaterRuns(places: Given<Place[]>) {
  const given = mapGiven(places, (all) =>
    all.map(({ caseId, family, position, startedAt }) => ({ caseId, family, position, startedAt })),
  );
  const changed = query.selectFrom(
    tableOf(given, { caseId: "text", family: "text", position: "text", startedAt: "timestamp" }).as("given"),
  );
  const cases = changed.select(({ fn }) => ["caseId as name", fn.min("position").as("since")]).groupBy("caseId");
  const families = changed.select(({ fn }) => ["family as name", fn.min("startedAt").as("since")]).groupBy("family");
  // OFFSET 0 makes the planner look each one up, however many it expects.
  const judged = query.selectFrom("Run").select("id").where("stale", "=", sql.lit(false)).offset(sql.lit(0));
  const inCase = judged.where("caseId", "=", sql.ref<string>("name")).where("position", ">", sql.ref<string>("since"));
  const inFamily = judged
    .where("family", "=", sql.ref<string>("name"))
    .where("leansOnPeers", "=", sql.lit(true))
    .where("startedAt", ">", sql.ref<Date>("since"));
  const later = query
    .selectFrom(cases.as("changed"))
    .crossJoinLateral(inCase.as("later"))
    .select("id")
    .union(query.selectFrom(families.as("changed")).crossJoinLateral(inFamily.as("later")).select("id"));
  return query.updateTable("Run").set({ stale: true }).where("id", "=", anyIn(later));
}
