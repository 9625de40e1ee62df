/** The runs that an explanation reads. */
import { chunk, pick } from "es-toolkit";
import { sql } from "kysely";
import type { ExplainedRun, SweepRun } from "@/lib/domain/explanation/explanation";
import { allOf, anyOf, rowsOf } from "@/lib/store/query";
import { counted, run } from "@/lib/store/runs/counting";
import { summaries, toSummary } from "@/lib/store/runs/rows";

/** The rest of a run's document is many times the size. It is opened once, where each `->` would open it again. */
const MEASURED = sql<Pick<ExplainedRun, "metrics" | "labels" | "requests" | "observations" | "gates">>`(
  SELECT jsonb_object_agg(key, value) FROM jsonb_each(detail)
  WHERE key IN ('metrics', 'labels', 'requests', 'observations', 'gates'))`.as("measured");
const SILENCES = sql<ExplainedRun["silences"]>`timeline -> 'silences'`.as("silences");
const SOURCES = sql<ExplainedRun["sources"]>`coalesce("serverMetrics" -> 'sources', '[]')`.as("sources");

export async function explainedRuns(ids: string[]): Promise<Map<string, ExplainedRun>> {
  const found = new Map<string, ExplainedRun>();
  for (const batch of chunk(ids, 500)) {
    const wanted = summaries
      .select(["uploadId", "judgements", MEASURED, SILENCES, SOURCES])
      .where("id", "=", anyOf(batch));
    for (const row of await rowsOf(wanted))
      found.set(row.id, { ...toSummary(row), ...row.measured, ...pick(row, ["uploadId", "silences", "sources"]) });
  }
  return found;
}

export interface SweepScope {
  uploadIds: string[];
  builds: { build: string; modelKey: string; from: Date; to: Date }[];
  /** Labels are not in a run's summary, so they cost more to read. */
  withLabels: boolean;
}

/** The runs of these uploads, and of these builds of a model, whose numbers can be believed. */
export async function sweepRuns({ uploadIds, builds, withLabels }: SweepScope): Promise<SweepRun[]> {
  const ofBuilds = builds.map(({ build, modelKey, from, to }) =>
    allOf([run.and({ build, modelKey }), run.between("startedAt", from, to), counted("build")]),
  );
  const labels = sql<ExplainedRun["labels"]>`${withLabels ? sql`detail -> 'labels'` : sql`'{}'::jsonb`}`;
  const rows = await rowsOf(
    summaries
      .select(["uploadId", labels.as("labels")])
      .where(run.or([run("uploadId", "=", anyOf(uploadIds)), ...ofBuilds]))
      .where(counted("study")),
  );
  return rows.map((row) => Object.assign(toSummary(row), { uploadId: row.uploadId, labels: row.labels }));
}
