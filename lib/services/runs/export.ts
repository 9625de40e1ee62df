import { stringify } from "csv-stringify/sync";
import { uniqBy } from "es-toolkit";
import { dimensionsIn, FIELD_DIMENSIONS, valueIn } from "@/lib/domain/runs/dimensions";
import type { RunQuery } from "@/lib/domain/runs/filters";
import { METRIC_FAMILIES } from "@/lib/domain/runs/metrics";
import type { StoredRun } from "@/lib/store/runs/rows";
import { listRuns } from "./runs";

type Column = [name: string, read: (run: StoredRun) => unknown];

const columnsOf = (keys: string): Column[] => dimensionsIn(keys).map((each) => [each.key, (run) => valueIn(run, each)]);

const METRICS = Object.entries(METRIC_FAMILIES).flatMap(([family, { distribution }]) =>
  distribution ? ["mean", "p50", "p90", "p95", "p99"].map((stat) => `${family}.${stat}`) : [family],
);

/** Scripts read the first release's columns by place, so the fields that were added since come last. */
const FIELDS = FIELD_DIMENSIONS.map(({ key }) => key);
const USUAL: Column[] = [
  ...columnsOf(FIELDS.slice(0, FIELDS.indexOf("excluded")).join()),
  ["regressions", (run) => run.regressions.map(({ metric }) => metric).join(" ")],
  ...columnsOf([...METRICS, ...FIELDS].join()),
];

/** Every matching run, a page at a time. An unknown value is an empty cell, and text never becomes a formula. */
export async function* runsAsCsv(
  query: Omit<RunQuery, "limit" | "cursor"> & { columns?: string },
): AsyncGenerator<string> {
  const columns = uniqBy([...USUAL, ...columnsOf(query.columns ?? "")], ([name]) => name);
  yield stringify([columns.map(([name]) => name)], { bom: true, escape_formulas: true });
  let cursor: string | undefined;
  do {
    const page = await listRuns({ ...query, limit: 500, cursor });
    if (page.items.length > 0)
      yield stringify(
        page.items.map((run) => columns.map(([, read]) => read(run))),
        { escape_formulas: true, cast: { boolean: String } },
      );
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}
