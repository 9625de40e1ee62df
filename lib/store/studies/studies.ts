import { sql } from "kysely";
import { HEAVY_PARTS, MOST_STUDY_RUNS, type StudyRow, type StudyRun } from "@/lib/domain/studies/study";
import { count, query, rowsOf } from "@/lib/store/query";
import { counted, run } from "@/lib/store/runs/counting";

const studies = query
  .selectFrom("Run")
  .select(({ fn, ref }) => [
    ref("study").$notNull().as("name"),
    count().as("runs"),
    count(run.and([run.not(counted("numbers")), run("excluded", "is", null)])).as("broken"),
    sql<string[]>`array_remove(array_agg(DISTINCT brief ->> 'model'), NULL)`.as("models"),
    sql<string[]>`array_remove(array_agg(DISTINCT hardware), NULL)`.as("hardware"),
    fn.max("receivedAt").as("receivedAt"),
  ])
  .where("study", "is not", null)
  .groupBy("study");

async function studyRows(built: typeof studies): Promise<StudyRow[]> {
  return (await rowsOf(built)).map((row) => ({ ...row, receivedAt: row.receivedAt.toISOString() }));
}

/** The one that was last added to comes first. */
export function pageOfStudies(offset: number, limit: number): Promise<StudyRow[]> {
  return studyRows(studies.orderBy("receivedAt", "desc").orderBy("name").offset(offset).limit(limit));
}

export async function findStudy(name: string): Promise<StudyRow | undefined> {
  return (await studyRows(studies.where("study", "=", name)))[0];
}

/** Its latest runs, oldest first. */
export async function runsOfStudy(name: string): Promise<StudyRun[]> {
  const rows = await rowsOf(
    query
      .selectFrom("Run")
      .select(["id", "caseId", "excluded", "cutDown"])
      .select(sql<StudyRun>`detail - ${[...HEAVY_PARTS]}::text[]`.as("detail"))
      .where("study", "=", name)
      .orderBy("startedAt", "desc")
      .orderBy("id")
      .limit(MOST_STUDY_RUNS),
  );
  return rows.reverse().map(({ detail, ...columns }) => ({ ...detail, ...columns }));
}
