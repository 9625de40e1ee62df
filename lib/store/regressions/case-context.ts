/** What a case's history needs beside its runs. It is one statement, so that it can run while they are judged. */

import { sql } from "kysely";
import type { Drop } from "@/lib/domain/regressions/drop";
import type { SettingsMap } from "@/lib/domain/runs/fields";
import { mapGiven, type Placeholders } from "@/lib/store/placeholder";
import { anyOf, count, prepared, query } from "@/lib/store/query";
import { dropsOf } from "./drops";

export interface CaseContext {
  drops: Drop[];
  sweepSize: number;
  /** By the ids of the `labelled` runs. */
  labels: Record<string, SettingsMap>;
  /** Every metric key of the `measured` run. */
  metrics: string[];
}

interface Asked {
  caseId: string;
  labelled: string[];
  measured: string | null;
}

const contextOf = prepared(({ caseId, labelled, measured }: Placeholders<Asked>) => {
  const sweep = query.selectFrom("CaseSummary").select("sweep").where("id", "=", caseId);
  const sweepSize = query.selectFrom("CaseSummary").select(count().as("cases")).where("sweep", "=", sweep);
  const labels = query
    .selectFrom("Run")
    .select(sql<CaseContext["labels"]>`json_object_agg(id, detail -> 'labels')`.as("labels"))
    .where("id", "=", anyOf(labelled));
  const metrics = query
    .selectFrom("Run")
    .select(sql<string>`jsonb_object_keys(detail -> 'metrics')`.as("key"))
    .where("id", "=", measured);
  return query.selectNoFrom([
    sql<Drop[]>`to_json(ARRAY${dropsOf(
      mapGiven(caseId, (id) => [id]),
      "",
    )})`.as("drops"),
    sweepSize.as("sweepSize"),
    labels.as("labels"),
    sql<string[]>`to_json(ARRAY${metrics})`.as("metrics"),
  ]);
});

export async function caseContext(asked: Asked): Promise<CaseContext> {
  const [row] = await contextOf(asked);
  return {
    drops: row?.drops ?? [],
    sweepSize: row?.sweepSize ?? 0,
    labels: row?.labels ?? {},
    metrics: row?.metrics ?? [],
  };
}
