import { sql } from "kysely";
import type { RunInputs } from "@/lib/domain/ingest/draft";
import type { JudgedRun, Run } from "@/lib/domain/runs/run";
import { anyOf, query, rowsOf } from "@/lib/store/query";

type Trial = JudgedRun & Pick<Run, "id" | "caseId" | "excluded" | "cutDown"> & { inputs: RunInputs };

/** The most recently tried first. */
export async function experimentNames(): Promise<string[]> {
  const rows = await rowsOf(
    query
      .selectFrom("Run")
      .select("experiment")
      .where("experiment", "is not", null)
      .groupBy("experiment")
      .orderBy(({ fn }) => fn.max("startedAt"), "desc")
      .orderBy("experiment"),
  );
  return rows.flatMap(({ experiment }) => experiment ?? []);
}

/** In the order that they ran. Trials posted together with no times keep their folders' order. */
export async function trialsOf(names: string[]): Promise<Trial[]> {
  const rows = await rowsOf(
    query
      .selectFrom("Run")
      .select(["id", "caseId", "excluded", "cutDown", "basis as inputs", "detail"])
      .where("experiment", "=", anyOf(names))
      .orderBy("startedAt")
      .orderBy("receivedAt")
      .orderBy(sql`substring(slot FROM '[0-9]{1,9}')::int`)
      .orderBy("slot"),
  );
  return rows.map(({ detail, ...columns }) => ({ ...detail, ...columns }));
}
