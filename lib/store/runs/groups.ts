import { sql } from "kysely";
import type { Dimension, Value } from "@/lib/domain/runs/dimensions";
import type { RunFilter } from "@/lib/domain/runs/filters";
import { anyOf, count, query, rowsOf } from "@/lib/store/query";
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

export interface MapKey {
  map: string;
  name: string;
}

/** The keys that these runs have in some of their maps, such as `profile` and `metrics`. */
export function keysOfRuns(ids: string[], maps: string[]): Promise<MapKey[]> {
  // `jsonb_each` unpacks a run's document once, where `->` would do so for each map.
  const parts = sql<{ key: string }>`jsonb_each(detail)`.as("parts");
  return rowsOf(
    query
      .selectFrom("Run")
      .crossJoinLateral(parts)
      .select(["parts.key as map", sql<string>`jsonb_object_keys(parts.value)`.as("name")])
      .distinct()
      .where("id", "=", anyOf(ids))
      .where("parts.key", "=", anyOf(maps)),
  );
}
