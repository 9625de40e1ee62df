/** One row as a load point. A cell that cannot be read costs its own row a verdict, and no other row's. */
import type { Counts, Load } from "@/lib/domain/ingest/evidence";
import { COUNTS, IGNORE, isMetricTarget, TOKEN_TOTALS, unitsOf } from "@/lib/domain/ingest/table";
import { type Fields, mergeFields, type Outcome, wholeCount } from "@/lib/domain/runs/fields";
import { type Metrics, metricInfo } from "@/lib/domain/runs/metrics";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { loadFromResult } from "@/lib/formats/benchmark-serving/result";
import { cellReader } from "@/lib/formats/text/numbers";
import { known } from "@/lib/util/collections";
import { clip, storable } from "@/lib/util/text";
import { asField, isBlank, isNumericField, looksNumeric, type NumberReader, orNaN, splitUnit } from "./cells";
import type { Column } from "./columns";
import type { Grid, GridRow } from "./grid";

const isTally = (as: string): boolean => COUNTS.includes(as) || TOKEN_TOTALS.includes(as);
const isMeasure = (as: string): boolean => isMetricTarget(as) || as.startsWith("metrics.");
const holdsNumbers = ({ as }: Column): boolean => isTally(as) || isMeasure(as) || isNumericField(as);

const STATUS = /^(?:(?:\w+_)?status|state|result|verdict|success|passed|ok)$/;
const BAD_STATUS: [RegExp, Outcome][] = [
  [/^time[ds]?.?out/i, "timeout"],
  [/^skip/i, "skipped"],
  [/^(?:invalid|incomplete|partial|abort|cancel)/i, "error"],
  [/fail|error|crash|\boom|out.of.memory|killed|^(?:false|no)$/i, "failed"],
];
const FAILURES = /(?:^|_)(?:errors?|err|fail(?:ed|ures?)?|timeouts|timed_out)(?:_|$)/;
/** Version 1.10 is a name. */
const NAMES_A_VERSION = /ver(?:sion)?(?:_|$)|cuda|driver|rocm|build|commit|tag/;

/** A table's word that a row failed is taken. Its word that one passed proves nothing. */
function outcomeIn(cell: string, { words }: Column): Outcome | undefined {
  // A status of 0 may be an exit code.
  if (cell === "0") return /^(?:success|passed|ok)$/.test(words) ? "failed" : undefined;
  return BAD_STATUS.find(([pattern]) => pattern.test(cell))?.[1];
}

const toMeaningful = (value: number): number => Number(value.toPrecision(15));

interface Reading {
  fields: Fields[];
  metrics: Metrics;
  tallies: Map<string, number>;
  faults: string[];
  /** What a column of failures holds that is not read as a count. */
  uncounted?: string;
}

function numberReader({ rows, commaDelimited }: Grid, columns: Column[]): NumberReader {
  const numeric = columns.filter(holdsNumbers);
  const cells = rows.flatMap((row) => numeric.map(({ index }) => splitUnit(row.cells[index] ?? "").number));
  return orNaN(cellReader(cells, commaDelimited));
}

/** Null for a cell that is no such figure. */
function measureIn(cell: string, { as, unit: ofColumn }: Column, number: NumberReader): number | null {
  const { number: digits, unit = ofColumn } = splitUnit(cell);
  const units = unitsOf(as);
  const value = (number(digits) ?? Number.NaN) * (units.size > 0 ? (units.get(unit ?? "") ?? Number.NaN) : 1);
  return Math.abs(value) < 1e30 ? toMeaningful(value) : null;
}

function readCell(cell: string, column: Column, number: NumberReader, into: Reading): void {
  const { as, header } = column;
  const fault = (): unknown => into.faults.push(`has "${clip(cell, 40)}" under ${header}`);
  if (isTally(as)) {
    const value = number(cell) ?? Number.NaN;
    if (COUNTS.includes(as) ? wholeCount.safeParse(value).success : value >= 0 && value < 1e30)
      into.tallies.set(as, value);
    else fault();
  } else if (as.startsWith("metrics.")) {
    const value = measureIn(cell, column, number);
    if (value !== null && value >= 0) into.metrics[as.slice("metrics.".length)] = value;
  } else if (isMetricTarget(as)) {
    const value = measureIn(cell, column, number);
    const { unit, stat, family } = metricInfo(as);
    if (value === null || value < 0) fault();
    // With nothing to measure, the tools write 0 ms.
    else if (value > 0 || unit !== "ms" || stat === "std" || family.startsWith("server_")) into.metrics[as] = value;
  } else {
    const fields = asField(as, cell, number);
    if (fields) into.fields.push(fields);
    else fault();
  }
}

function countsOf({ tallies }: Reading, columns: Column[]): Counts | null {
  const [planned, failed, cancelled] = ["planned", "errored", "cancelled"].map((name) =>
    tallies.get(`requests.${name}`),
  );
  const countsSuccesses = columns.some(({ as }) => as === "requests.ok");
  const rest = planned === undefined || failed === undefined ? undefined : planned - failed - (cancelled ?? 0);
  const ok = tallies.get("requests.ok") ?? (countsSuccesses || (rest ?? 0) < 0 ? undefined : rest);
  if (ok === undefined && !failed) return null;
  // AIPerf counts deliberate cancellations among its errors.
  if (failed && columns.some(({ as, words }) => as === "requests.errored" && words.includes("error_request_count")))
    return { ok: ok ?? null, cancelled: null, errored: null, unsplit: failed };
  return { ok: ok ?? null, cancelled: cancelled ?? (failed === undefined ? null : 0), errored: failed ?? null };
}

function whyIncomplete(reading: Reading, counts: Counts | null, needsResults: boolean): string | undefined {
  const { faults, metrics, tallies, uncounted } = reading;
  if (faults[0]) return faults[0];
  const measured = Object.keys(metrics).some((key) => metricInfo(key).better && metrics[key]);
  if (needsResults && !measured && counts?.ok !== 0) return "has no results";
  const countsFailures = counts && (counts.errored !== null || counts.unsplit || tallies.has("requests.planned"));
  return uncounted && !countsFailures ? `has ${uncounted}, and no count of failed requests` : undefined;
}

/** `needsResults` is false where a row may be of a test that sent no load. */
export function rowReader(grid: Grid, columns: Column[], path: string, needsResults: boolean): (row: GridRow) => Load {
  const number = numberReader(grid, columns);
  const read = columns.filter(({ as, needs }) => as !== IGNORE && !needs);
  const numericLabels = new Set(
    read.filter(
      ({ index, words }) =>
        !NAMES_A_VERSION.test(words) &&
        grid.rows.every(
          ({ cells: { [index]: cell = "" } }) => isBlank(cell) || (looksNumeric(cell) && !/^0\d|\d{16}/.test(cell)),
        ),
    ),
  );
  function settingIn(cell: string, column: Column): string | number {
    // A setting such as 0.9 keeps its point among decimal commas.
    const value = /^\d+\.\d{1,2}$/.test(cell) ? Number(cell) : number(cell);
    return numericLabels.has(column) && value !== undefined && !Number.isNaN(value)
      ? value
      : clip(storable(cell), 4000);
  }

  return ({ number: place, cells, section }) => {
    const reading: Reading = { fields: [], metrics: {}, tallies: new Map(), faults: [] };
    const maps = { label: new Map<string, string | number>(), profile: new Map(), env: new Map() };
    if (section) maps.label.set("section", storable(section));
    if (cells.slice(grid.headers.length).some(Boolean))
      return lostRow(
        `Row ${place} of ${path} has more cells than its header. Numbers and text with commas need quotes`,
      );
    for (const column of read) {
      const cell = cells[column.index] ?? "";
      const [, map, key = column.key] = /^(label|profile|env)\.(.+)$/s.exec(column.as) ?? [];
      // As a setting, `none` is a value.
      if (cell !== "" && (map || column.alsoLabel))
        maps[(map ?? "label") as keyof typeof maps].set(storable(key), settingIn(cell, column));
      if (isBlank(cell)) continue;
      if (!map) readCell(cell, column, number, reading);
      else if (STATUS.test(column.words)) reading.fields.push(known({ outcome: outcomeIn(cell, column) }));
      const isOwn = map || column.as.startsWith("metrics.");
      if (isOwn && FAILURES.test(column.words) && !/^(?:0[.,]?0*\s*%?|false|no)$/i.test(cell))
        reading.uncounted ??= `"${clip(cell, 60)}" under ${column.header}`;
    }
    const { tallies, metrics } = reading;
    const counts = countsOf(reading, read);
    const implied = loadFromResult(
      { completed: counts?.ok, duration: metrics.duration, ...Object.fromEntries(tallies) },
      "summary",
    ).metrics;
    const [labels, profile, env] = Object.values(maps).map((map) =>
      map.size > 0 ? Object.fromEntries(map) : undefined,
    );
    const incomplete = whyIncomplete(reading, counts, needsResults);
    return {
      tool: "table",
      source: "summary",
      fields: mergeFields(
        ...reading.fields,
        plausibleFields({ plannedRequests: tallies.get("requests.planned"), labels, profile, env }),
      ),
      metrics: { ...implied, ...metrics },
      counts,
      incomplete: incomplete && `Row ${place} of ${path} ${incomplete}`,
    };
  };
}

export function lostRow(reason: string, fields: Fields = {}): Load {
  return { tool: "table", source: "summary", fields, metrics: {}, counts: null, incomplete: reason };
}
