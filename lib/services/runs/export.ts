import { stringify } from "csv-stringify/sync";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import type { RunQuery } from "@/lib/domain/runs/filters";
import { METRIC_FAMILIES } from "@/lib/domain/runs/metrics";
import type { StoredRun } from "@/lib/store/runs/rows";
import { listRuns } from "./runs";

type Column = [name: string, read: (run: StoredRun) => unknown];

const FIELDS = [
  "id",
  "startedAt",
  "verdict",
  "summary",
  ...CASE_FIELDS,
  "build",
  "commit",
  "branch",
  "image",
  "test",
  "outcome",
  "caseId",
  "cutDown",
  "accuracyThreshold",
] as const;
const METRICS = Object.entries(METRIC_FAMILIES).flatMap(([family, { distribution }]) =>
  distribution ? ["mean", "p50", "p90", "p95", "p99"].map((stat) => `${family}.${stat}`) : [family],
);

const COLUMNS: Column[] = [
  ...FIELDS.map((name): Column => [name, (run) => run[name]]),
  ...(["planned", "ok", "cancelled", "errored", "missing"] as const).map(
    (name): Column => [`requests.${name}`, (run) => run.requests[name]],
  ),
  ...(["task", "value", "stderr", "samples"] as const).map(
    (name): Column => [`score.${name}`, (run) => run.gatedScore?.[name]],
  ),
  ["regressions", (run) => run.regressions.map(({ metric }) => metric).join(" ")],
  ...METRICS.map((key): Column => [key, (run) => run.metrics[key]]),
];

/** Every matching run, a page at a time. An unknown value is an empty cell, and text never becomes a formula. */
export async function* runsAsCsv(query: Omit<RunQuery, "limit" | "cursor">): AsyncGenerator<string> {
  yield stringify([COLUMNS.map(([name]) => name)], { bom: true });
  let cursor: string | undefined;
  do {
    const page = await listRuns({ ...query, limit: 500, cursor });
    if (page.items.length > 0)
      yield stringify(
        page.items.map((run) => COLUMNS.map(([, read]) => read(run))),
        { escape_formulas: true, cast: { boolean: String } },
      );
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}
