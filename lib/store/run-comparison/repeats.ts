import { sql } from "kysely";
import type { KnownNoise } from "@/lib/domain/regressions/judgement";
import type { Purpose } from "@/lib/domain/runs/counting";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { anyOf, bracketed, query, rowsOf } from "@/lib/store/query";
import { counted } from "@/lib/store/runs/counting";

const [EARLIER, LATER] = [12, 4];

export function noiseOfRuns(ids: string[]): Promise<{ id: string; noise: KnownNoise | null }[]> {
  return rowsOf(query.selectFrom("Run").select(["id", "noise"]).where("id", "=", anyOf(ids)));
}

/**
 * For each run, the nearest that count of those with its case, test and serving settings, oldest first. A few are
 * later ones, so that the first runs of a case have repeats too.
 */
export function repeatsOf(ids: string[], purpose: Purpose): Promise<{ of: string; id: string; metrics: Metrics }[]> {
  const alike = query
    .selectFrom("Run")
    .select(["id", "position", "detail"])
    .where("caseId", "=", sql.ref<string>("own.ofCase"))
    .where("profileKey", "=", sql.ref<string>("own.ofProfile"))
    .where("testKey", "is not distinct from", sql.ref<string>("own.ofTest"))
    .where(counted(purpose));
  const nearest = (side: "<=" | ">", order: "asc" | "desc", count: number) =>
    bracketed(
      alike
        .where("position", side, sql.ref<string>("own.at"))
        .orderBy("position", order)
        .orderBy("id", order)
        .limit(sql.lit(count)),
    );
  const own = query
    .selectFrom("Run")
    .select(["id as of", "caseId as ofCase", "profileKey as ofProfile", "testKey as ofTest", "position as at"])
    .where("id", "=", anyOf(ids));
  const around = query
    .selectFrom(nearest("<=", "desc", EARLIER).as("earlier"))
    .selectAll()
    .unionAll(nearest(">", "asc", LATER));
  return rowsOf(
    query
      .selectFrom(own.as("own"))
      .crossJoinLateral(around.as("around"))
      .select(["of", "id", sql<Metrics>`detail -> 'metrics'`.as("metrics")])
      .orderBy("position")
      .orderBy("id"),
  );
}
