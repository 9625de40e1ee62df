/** The runs of a case's history, with as much as it takes to judge them. `caseContext` has the rest. */
import { memoize } from "es-toolkit";
import { sql } from "kysely";
import { HEADLINE_KEYS } from "@/lib/domain/regressions/headline-metrics";
import type { RunReadings } from "@/lib/domain/regressions/readings";
import type { Metrics } from "@/lib/domain/runs/metrics";
import type { RunSummary } from "@/lib/domain/runs/run";
import type { Placeholders } from "@/lib/store/placeholder";
import { prepared } from "@/lib/store/query";
import { readings, toReadings } from "@/lib/store/runs/readings";

export type CaseRun = RunReadings & Pick<RunSummary, "branch" | "cutDown">;

interface Asked {
  caseId: string;
  /** A metric that is not in `readings`. */
  extra: string | null;
  to: Date | null;
}

const latestRuns = memoize((limit: number) =>
  prepared(({ caseId, extra, to }: Placeholders<Asked>) => {
    const extraIn = (document: string) => sql`${sql.ref(document)} -> 'metrics' -> ${extra}::text`;
    const value = sql<number | null>`CASE WHEN ${extra}::text IS NOT NULL
      THEN coalesce(${extraIn("brief")}, ${extraIn("detail")}) END`;
    const charted = sql<Metrics | null>`CASE WHEN strpos(readings, '"output_throughput":') = 0
      THEN brief -> 'metrics' END`;
    return readings
      .select(["branch", "cutDown", "peerNoise", value.as("value"), charted.as("charted")])
      .where("caseId", "=", caseId)
      .where(sql<boolean>`("startedAt" > ${to}) IS NOT TRUE`)
      .orderBy("position", "desc")
      .orderBy("id", "desc")
      .limit(sql.lit(limit));
  }),
);

/**
 * A case's latest runs, oldest first, with their headline metrics and the one asked for. A run with no output
 * throughput has all its charted metrics, since another of them then stands for it.
 */
export async function caseRuns(
  caseId: string,
  { metric, to }: { metric?: string; to?: string },
  limit: number,
): Promise<CaseRun[]> {
  const extra = metric && !HEADLINE_KEYS.includes(metric) ? metric : null;
  const rows = await latestRuns(limit)({ caseId, extra, to: to ? new Date(to) : null });
  return rows.reverse().map((row) => {
    const { branch, cutDown, peerNoise, value, charted } = row;
    const run = Object.assign(toReadings(row), { branch, cutDown, peerNoise });
    if (charted) run.metrics = charted;
    if (extra && value !== null) run.metrics[extra] = value;
    return run;
  });
}
