import { sql } from "kysely";
import { type Dimension, MAPS, type Value } from "@/lib/domain/runs/dimensions";
import type { RunFilter } from "@/lib/domain/runs/filters";
import { count, query, rowsOf } from "@/lib/store/query";
import { MODEL_NAME_OF_RUNS } from "./cases";
import { counted } from "./counting";
import { comparable } from "./dimensions";
import { countedUnder, runsMatching } from "./filter";

const jsonList = <Item>(items: unknown[]) => sql<Item[]>`jsonb_build_array(${sql.join(items)})`;

/** In the order of their values. A median leaves out the runs that would be in no reference. */
export function groupsOf(filter: RunFilter, by: Dimension[], measures: Dimension[], offset: number, limit: number) {
  const namesBranches = by.some(({ key }) => key === "branch");
  const measured = namesBranches ? counted("reference", { anyBranch: true }) : countedUnder("reference", filter);
  const medians = measures.map(
    (each) => sql`percentile_cont(0.5) WITHIN GROUP (ORDER BY ${comparable(each)}) FILTER (WHERE ${measured})`,
  );
  return rowsOf(
    runsMatching(filter)
      .select([
        jsonList<Value>(by.map(comparable)).as("values"),
        (by.some(({ key }) => key === "model") ? MODEL_NAME_OF_RUNS : sql<null>`NULL::text`).as("model"),
        count().as("runs"),
        count(measured).as("measured"),
        sql<number>`(count(DISTINCT ("caseId", "profileKey", "testKey")) FILTER (WHERE ${measured}))::int`.as(
          "configurations",
        ),
        jsonList<number | null>(medians).as("medians"),
      ])
      .groupBy("values")
      .orderBy("values")
      .offset(offset)
      .limit(limit),
  );
}

const RUNS_SAMPLED = 300;

/** The keys of the settings, environment, labels and metrics that the latest matching runs have, with their prefixes. */
export function keysInUse(filter: RunFilter) {
  const latest = runsMatching(filter).select("detail").orderBy("startedAt", "desc").limit(RUNS_SAMPLED);
  const maps = Object.entries(MAPS).map(([prefix, field]) => sql`(${prefix}::text, detail -> ${field}::text)`);
  return rowsOf(
    query
      .selectFrom([
        latest.as("latest"),
        sql<{ prefix: string }>`LATERAL (VALUES ${sql.join(maps)})`.as<"maps">(sql`maps(prefix, map)`),
      ])
      .select(["prefix", sql<string>`jsonb_object_keys(map)`.as("name")])
      .distinct(),
  );
}
