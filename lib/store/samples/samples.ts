import { chunk } from "es-toolkit";
import { sql } from "kysely";
import type { Artifact, Score } from "@/lib/domain/runs/run";
import { SAMPLES_FORMAT, type SampleMarks } from "@/lib/domain/samples/marks";
import { anyOf, execute, query, rowsOf } from "@/lib/store/query";
import { storableDeep } from "@/lib/util/text";

/** Those of these runs that have samples, each with its scores and its files of lm-eval. */
export function runsWithSamples(ids: string[]): Promise<{ id: string; scores: Score[]; artifacts: Artifact[] }[]> {
  return rowsOf(
    query
      .selectFrom("Run")
      .select([
        "id",
        sql<Score[]>`detail -> 'scores'`.as("scores"),
        sql<Artifact[]>`jsonb_path_query_array(detail, '$.artifacts[*] ? (@.format starts with "lm-eval")')`.as(
          "artifacts",
        ),
      ])
      .where("id", "=", anyOf(ids))
      .where(sql<boolean>`detail -> 'artifacts' @> ${JSON.stringify([{ format: SAMPLES_FORMAT }])}::jsonb`),
  );
}

/** A few at a time, so that no one query holds up the embedded database. */
export async function* storedMarks(hashes: string[]) {
  const files = query.selectFrom("Artifact").select(["sha256", "marks", "droppedAt"]);
  for (const batch of chunk(hashes, 64)) yield* await rowsOf(files.where("sha256", "=", anyOf(batch)));
}

export async function saveMarks(sha256: string, marks: SampleMarks): Promise<void> {
  await execute(
    query
      .updateTable("Artifact")
      .set({ marks: sql`${JSON.stringify(storableDeep(marks))}::jsonb` })
      .where("sha256", "=", sha256)
      .where("freed", "is", null),
  );
}
