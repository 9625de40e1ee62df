import type { RunInputs } from "@/lib/domain/ingest/draft";
import type { JudgedRun, Run } from "@/lib/domain/runs/run";
import { db } from "@/lib/store/db";

type Columns = Pick<Run, "id" | "caseId" | "excluded" | "cutDown"> & { inputs: RunInputs };

/** The most recently tried first. */
export async function experimentNames(): Promise<string[]> {
  const rows = await db().$queryRaw<{ name: string }[]>`
    SELECT experiment AS name FROM "Run" WHERE experiment IS NOT NULL GROUP BY experiment ORDER BY max("startedAt") DESC, experiment`;
  return rows.map(({ name }) => name);
}

/** In the order that they ran. Trials posted together with no times keep their folders' order. */
export async function trialsOf(names: string[]): Promise<(JudgedRun & Columns)[]> {
  const rows = await db().$queryRaw<(Columns & { detail: JudgedRun })[]>`
    SELECT id, "caseId", excluded, "cutDown", basis AS inputs, detail FROM "Run" WHERE experiment = ANY(${names}::text[])
    ORDER BY "startedAt", "receivedAt", substring(slot FROM '[0-9]{1,9}')::int, slot`;
  return rows.map(({ detail, ...columns }) => ({ ...detail, ...columns }));
}
