import { uniq } from "es-toolkit";
import { sql } from "kysely";
import { EXPLORED_PARTS, type ExploredRun } from "@/lib/domain/explore/runs";
import type { Dimension } from "@/lib/domain/runs/dimensions";
import type { RunFilter } from "@/lib/domain/runs/filters";
import { anyIn, firstOf, query } from "@/lib/store/query";
import { counted } from "@/lib/store/runs/counting";
import { comparable } from "@/lib/store/runs/dimensions";
import { runsMatching } from "@/lib/store/runs/filter";

/** A position begins with when its build was first tested. Runs with no build go by their day. */
const BUILD_TIME = sql<string>`left(position, CASE WHEN build IS NULL THEN 10 ELSE 24 END) COLLATE "C"`;

/** All of a study's runs. Of any other configuration, those from its latest build that counts, and any that failed since. */
function currentIds(filter: RunFilter, apart: Dimension[]) {
  const same = ["caseId", "profileKey", "testKey", "branch", "experiment", "bisect"].map((column) => sql.id(column));
  const history = sql`(PARTITION BY ${sql.join([...same, ...apart.map(comparable)])})`;
  const since = sql`coalesce(max(${BUILD_TIME}) FILTER (WHERE ${counted("study")}) OVER ${history}, max(${BUILD_TIME}) OVER ${history})`;
  const isCurrent = sql<boolean>`study IS NOT NULL OR experiment IS NOT NULL OR bisect IS NOT NULL OR ${BUILD_TIME} >= ${since}`;
  return query
    .selectFrom(
      runsMatching(filter)
        .select(["id", isCurrent.as("isCurrent")])
        .as("matching"),
    )
    .select("id")
    .where("isCurrent", "=", true);
}

const COLUMNS = ["id", "caseId", "profileKey", "branchRole", "excluded", "cutDown"] as const;

/**
 * Oldest first, with what `read` names besides the usual parts. `apart` are the dimensions whose values each keep their
 * own latest build. A run's document is unpacked once, and all the rows come as one value: both halve the time.
 */
export async function exploredRuns(
  filter: RunFilter,
  read: Dimension[],
  apart: Dimension[],
  limit: number,
): Promise<ExploredRun[]> {
  const asked = read.flatMap(({ path: [part = ""] }) => part);
  const own: string[] = [...COLUMNS, "receivedAt", "metrics", "summary"];
  const parts = uniq([...EXPLORED_PARTS, ...asked]).filter((part) => !own.includes(part));
  const metrics = uniq(read.flatMap(({ path: [part, name = ""] }) => (part === "metrics" ? name : [])));
  const runs = (
    filter.study ? runsMatching(filter) : query.selectFrom("Run").where("id", "=", anyIn(currentIds(filter, apart)))
  )
    .select([...COLUMNS, "receivedAt", "position", "detail"])
    .limit(limit);
  const unpacked = sql`jsonb_to_record(detail) AS parts(${sql.join([...parts, "metrics", "summary"].map((part) => sql`${sql.id(part)} jsonb`))})`;
  const fields = [
    ...COLUMNS.map((column) => sql.id(column)),
    ...parts.map((part) => sql.id("parts", part)),
    sql`to_char("receivedAt", 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS "receivedAt"`,
    sql`CASE WHEN ${asked.includes("summary")}::boolean OR verdict IN ('"fail"', '"invalid"') THEN summary END AS summary`,
    sql`json_build_object(${sql.join(metrics.map((name) => sql`${name}::text, metrics -> ${name}::text`))}) AS metrics`,
  ];
  const found = await firstOf(
    query
      .selectFrom([runs.as("runs"), sql`LATERAL (SELECT ${sql.join(fields)} FROM ${unpacked})`.as("run")])
      .select(sql<ExploredRun[] | null>`json_agg(run ORDER BY position COLLATE "C", runs.id)`.as("runs")),
  );
  // The first release stored no paths.
  for (const run of found?.runs ?? []) run.pathParts ??= {};
  return found?.runs ?? [];
}
