import { sql } from "kysely";
import type { CaseFilter } from "@/lib/domain/runs/filters";
import { query, rowsOf } from "@/lib/store/query";
import { casesMatching, MODEL_NAME, MODEL_NAME_OF_RUNS, summarisedCases } from "@/lib/store/runs/cases";
import { runsMatching } from "@/lib/store/runs/filter";

export interface Lengths {
  isl: number | null;
  osl: number | null;
}

export function casesUnderLoad(filter: CaseFilter, { isl, osl }: Lengths) {
  return casesMatching(filter)
    .where("kind", "!=", "accuracy")
    .where("isl", isl === null ? "is" : "=", isl)
    .where("osl", osl === null ? "is" : "=", osl);
}

/** Each model and pair of lengths that has a run under load. */
export function workloads() {
  // Grouping twice is quicker than count(DISTINCT hardware), which sorts.
  const byHardware = summarisedCases()
    .select(({ fn }) => [
      MODEL_NAME.as("model"),
      "modelKey",
      "isl",
      "osl",
      "hardware",
      fn.countAll().as("cases"),
      fn.max("lastLoadAt").$notNull().as("at"),
    ])
    .where("lastLoadAt", "is not", null)
    .where("modelKey", "is not", null)
    .where("kind", "!=", "accuracy")
    .groupBy(["modelKey", "isl", "osl", "hardware"]);
  return rowsOf(
    query
      .selectFrom(byHardware.as("each"))
      .select(({ fn }) => [fn.min("model").as("model"), "modelKey", "isl", "osl", fn.max("at").as("lastAt")])
      .select([sql<number>`count(hardware)::int`.as("hardware"), sql<number>`sum(cases)::int`.as("cases")])
      .groupBy(["modelKey", "isl", "osl"]),
  );
}

/** The same for a study, whose cases have no summaries. */
export function workloadsOfStudy(study: string): ReturnType<typeof workloads> {
  return rowsOf(
    runsMatching({ study, kind: "perf,stress" })
      .select(({ fn }) => ["modelKey", "isl", "osl", fn.max("startedAt").as("lastAt")])
      .select([MODEL_NAME_OF_RUNS.$notNull().as("model"), sql<number>`count(DISTINCT hardware)::int`.as("hardware")])
      .select(sql<number>`count(DISTINCT "caseId")::int`.as("cases"))
      .where("modelKey", "is not", null)
      .groupBy(["modelKey", "isl", "osl"]),
  );
}

/** The models that have a case with a concurrency. */
export async function modelKeysAt(filter: CaseFilter, lengths: Lengths): Promise<string[]> {
  const rows = await rowsOf(
    casesUnderLoad(filter, lengths).select("modelKey").distinct().where("concurrency", "is not", null),
  );
  return rows.flatMap(({ modelKey }) => modelKey ?? []);
}
