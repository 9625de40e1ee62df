/** What a case's history needs beside its runs. It is one statement, so that it can run while they are judged. */

import { sql } from "kysely";
import type { Drop } from "@/lib/domain/regressions/drop";
import type { SettingsMap } from "@/lib/domain/runs/fields";
import type { RunSummary } from "@/lib/domain/runs/run";
import { mapGiven, type Placeholders } from "@/lib/store/placeholder";
import { anyOf, columnsOf, count, prepared, query } from "@/lib/store/query";
import { dropsOf } from "./drops";

const SHOWN = {
  commit: "text",
  image: "text",
  loadTool: "text",
  env: "jsonb",
  max: "jsonb",
  min: "jsonb",
  accuracyThreshold: "float8",
};

/** What a history shows of a run, and judging it does not need. */
export type ShownFields = Pick<RunSummary, keyof typeof SHOWN>;

export interface CaseContext {
  /** By the ids of the `shown` runs, less any that has just been deleted. */
  shown: Record<string, ShownFields>;
  drops: Drop[];
  sweepSize: number;
  /** By the ids of the `labelled` runs. */
  labels: Record<string, SettingsMap>;
  /** Every metric key of the `measured` run. */
  metrics: string[];
}

interface Asked {
  caseId: string;
  shown: string[];
  labelled: string[];
  measured: string | null;
}

const contextOf = prepared(({ caseId, shown, labelled, measured }: Placeholders<Asked>) => {
  const sweep = query.selectFrom("CaseSummary").select("sweep").where("id", "=", caseId);
  const sweepSize = query.selectFrom("CaseSummary").select(count().as("cases")).where("sweep", "=", sweep);
  // Through a record, since each `->` would unpack the brief again.
  const record = sql`jsonb_to_record(brief) own(${columnsOf(SHOWN)})`;
  const fields = query
    .selectFrom("Run")
    .select(sql<CaseContext["shown"]>`json_object_agg(id, (SELECT own FROM ${record}))`.as("fields"))
    .where("id", "=", anyOf(shown));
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
    fields.as("shown"),
    labels.as("labels"),
    sql<string[]>`to_json(ARRAY${metrics})`.as("metrics"),
  ]);
});

export async function caseContext(asked: Asked): Promise<CaseContext> {
  const [row] = await contextOf(asked);
  return {
    shown: row?.shown ?? {},
    drops: row?.drops ?? [],
    sweepSize: row?.sweepSize ?? 0,
    labels: row?.labels ?? {},
    metrics: row?.metrics ?? [],
  };
}
