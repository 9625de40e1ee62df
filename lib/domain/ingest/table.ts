/** A person's own table of results: what its columns can be read as, and the mapping that a `run.json` holds. */
import { z } from "zod";
import { SCALAR_FIELDS } from "@/lib/domain/runs/fields";
import { metricInfo } from "@/lib/domain/runs/metrics";

export const IGNORE = "ignore";
export const TOO_SMALL_FOR_MS = "Its latencies are too small to be in ms, as their headers say.";
export const COUNTS = ["requests.ok", "requests.errored", "requests.cancelled", "requests.planned"];
/** Over all requests. The mean lengths follow from them. */
export const TOKEN_TOTALS = ["total_input_tokens", "total_output_tokens"];

/** For each unit of the metric catalog, the units that a column may be in, and what one of them is worth. */
const CONVERSIONS: Record<string, Record<string, number>> = {
  ms: { ms: 1, s: 1e3, us: 1e-3, ns: 1e-6, min: 6e4 },
  s: { s: 1, ms: 1e-3, min: 60, h: 3600 },
  "tokens/s": { "tokens/s": 1, "tokens/min": 1 / 60 },
  "requests/s": { "requests/s": 1, "requests/min": 1 / 60 },
  W: { W: 1, kW: 1e3 },
  GiB: { GiB: 1, GB: 1e9 / 2 ** 30, MiB: 1 / 1024 },
  fraction: { fraction: 1, "%": 0.01 },
};

export function isMetricTarget(target: string): boolean {
  const { unit, distribution, stat } = metricInfo(target);
  return Boolean(unit) && (distribution ? /^(?:mean|min|max|std|p\d+(?:\.\d+)?)$/.test(stat ?? "") : stat === null);
}

/** Empty for what is counted or named, and so needs no unit. */
export function unitsOf(target: string): Map<string, number> {
  return new Map(Object.entries(CONVERSIONS[metricInfo(target).unit] ?? {}));
}

/** A header as the key of a label or a team's own metric. Keys stand in addresses, between commas. */
export function keyOf(header: string): string {
  if (/^[\w.-]+$/.test(header)) return header;
  const words = header
    .toLowerCase()
    .replaceAll("%", " pct ")
    .match(/[\p{L}\p{N}]+/gu);
  return words?.join("_") ?? header.replaceAll(",", "_");
}

function isTarget(target: string): boolean {
  const [, map, key = ""] = /^(label|profile|env|metrics)\.(.+)$/s.exec(target) ?? [];
  // A built-in metric under `metrics.` would be stored with no unit asked for.
  if (map) return map !== "metrics" || !metricInfo(key).unit;
  return [IGNORE, ...COUNTS, ...TOKEN_TOTALS, ...SCALAR_FIELDS].includes(target) || isMetricTarget(target);
}

const columnMappingSchema = z
  .strictObject({
    header: z.string("must be text").trim().min(1, "must not be empty").max(200),
    as: z
      .string("must be text")
      .max(200)
      .refine(
        isTarget,
        "must be a field (concurrency), a metric (ttft.p99), a count (requests.ok), label.KEY, profile.KEY, metrics.KEY or ignore",
      ),
    unit: z.string("must be text").optional(),
  })
  .superRefine(({ as, unit }, context) => {
    const units = [...unitsOf(as).keys()];
    if (unit === undefined || units.includes(unit) || unit === metricInfo(as).unit) return;
    const message = units.length > 0 ? `must be one of ${units.join(", ")}` : `must be left out for ${as}`;
    context.addIssue({ code: "custom", path: ["unit"], message });
  });
export type ColumnMapping = z.infer<typeof columnMappingSchema>;

/** A list, since a header such as `first_token` as a key would have its value masked as a secret. */
export const tableMappingsSchema = z
  .array(
    z.strictObject({
      file: z.string("must be a file's name or a glob").min(1, "must not be empty").max(2000),
      columns: z.array(columnMappingSchema).max(500).default([]),
    }),
    "must be a list of {file, columns}",
  )
  .max(1000);
export type TableMapping = z.infer<typeof tableMappingsSchema>[number];

const tableColumnSchema = z.object({
  header: z.string(),
  examples: z.array(z.string()),
  as: z.string().describe("What it is read as. With `needs`, the nearest that its header tells"),
  unit: z.string().nullable(),
  needs: z.enum(["meaning", "unit"]).nullable().describe("What must be given before it is read"),
  doubted: z.boolean().optional().describe("Its header has a unit that the table's figures cannot be in"),
});
export type TableColumn = z.infer<typeof tableColumnSchema>;

export const foundTableSchema = z.object({
  file: z.string(),
  state: z.enum(["read", "summary", "unread"]).describe("A summary repeats other files, and gives no runs"),
  note: z.string().nullable().describe("Why some or all of it is not read"),
  columns: z.array(tableColumnSchema),
});
export type FoundTable = z.infer<typeof foundTableSchema>;
