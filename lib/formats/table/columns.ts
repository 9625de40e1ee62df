/** What each column is read as: by the mapping if it has one, and otherwise by its header and the table around it. */
import { sortBy, uniq } from "es-toolkit";
import {
  COUNTS,
  type ColumnMapping,
  IGNORE,
  isMetricTarget,
  keyOf,
  type TableColumn,
  TOKEN_TOTALS,
  unitsOf,
} from "@/lib/domain/ingest/table";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { wallClock } from "@/lib/formats/text/time";
import { clip } from "@/lib/util/text";
import { asField, isBlank, isNumericField, looksNumeric, splitUnit } from "./cells";
import type { Grid } from "./grid";
import { type Header, isAiperfName, isLooseSpelling, readHeader, wordsOf } from "./header";

export interface Column extends TableColumn {
  index: number;
  words: string;
  /** Its key as a label. */
  key: string;
  /** Whether the mapping names it. */
  mapped: boolean;
  /** The author's own name for a field stays a label too, since a field's value is normalised. */
  alsoLabel?: boolean;
}

type Meaning = Pick<Column, "as" | "alsoLabel"> & Partial<Pick<Column, "unit" | "needs">>;

interface Candidate {
  text: string;
  index: number;
  header: Header;
  key: string;
  /** Those that say something. */
  cells: string[];
}

const MAPS = /^(labels?|profile|env|metrics)\.(.+)$/s;
const MEASURED =
  /(?:^|_)(?:ttft|tpot|itl|e2el?|latency|throughput|goodput|tps|tok_s|peak|accept(?:ance)?|retokenized|mean|avg|median|std|p\d\d)(?:_|$)/;
const SET = /(?:^|_)(?:sl[ao]|target|limit|threshold|budget|timeout|config(?:ured)?)(?:_|$)/;
/** Of a load, but of which tokens or which span? */
const VAGUE = /^(?:throughput|latency|token_throughput|tokens?|speed|)$/;

const mostly = (cells: string[], test: (cell: string) => boolean): boolean =>
  cells.filter(test).length * 2 >= cells.length;

function isOfAiperf(all: Candidate[]): boolean {
  const names = all.map(({ header }) => header).filter(isAiperfName);
  return names.some(({ name }) => name === "output_token_throughput") && names.some(({ words }) => /_avg$/.test(words));
}

/** A unit that the header or the cells state, or that is part of a tool's own name for the figure. */
function withUnit(as: string, { header, cells }: Candidate, implied: boolean): Meaning {
  const units = unitsOf(as);
  if (units.size === 0) return { as };
  const numbers = cells.filter(looksNumeric).map(splitUnit);
  const inCells = numbers.length > 0 && numbers.every(({ unit }) => unit) ? numbers[0]?.unit : undefined;
  const unit = header.oddUnit ? null : (header.unit ?? inCells ?? (implied ? metricInfo(as).unit : null));
  return unit && units.has(unit) ? { as, unit } : { as, needs: "unit" };
}

function asMetric(target: string, column: Candidate, all: Candidate[]): Meaning {
  const { name, stat, words } = column.header;
  if (!isMetricTarget(target))
    // `input_tokens` alone may be the setting.
    return metricInfo(target).unit === "tokens" ? { as: `label.${column.key}` } : { as: target, needs: "meaning" };
  // The gap between chunks to benchmark_serving, and TPOT to AIPerf.
  const hasTpot = all.some(({ header }) => header.name === "tpot");
  if (name === "itl" && !hasTpot && !/^[a-z\d.]+_itl_ms$/.test(words)) return { as: target, needs: "meaning" };
  const as = name === "inter_token_latency" && hasTpot ? `chunk_latency.${stat}` : target;
  const { unit } = metricInfo(as);
  const isKey = unit !== "ms" && unit !== "fraction";
  return withUnit(as, column, isKey || (isAiperfName(column.header) && isOfAiperf(all)));
}

const has = (all: Candidate[], ...targets: string[]): boolean =>
  all.some(({ header, cells }) => targets.includes(header.target ?? "") && cells.length > 0);

/** People's own `test` or `experiment` column is seldom the board's. */
function fitsField(target: string, { header, cells }: Candidate, all: Candidate[]): boolean {
  if (target === "experiment" || target === "arm") if (!has(all, "experiment") || !has(all, "arm")) return false;
  if (target === "test" && !cells.every((cell) => /::|\[/.test(cell))) return false;
  // SGLang's `concurrency` is a measured mean, beside the setting.
  if (header.words === "concurrency" && cells.some((cell) => /[.,](?!0*$|\d{3}$)/.test(cell))) return false;
  if (isNumericField(target)) return mostly(cells, looksNumeric);
  return cells.every((cell) => asField(target, cell, Number));
}

function asOwn({ header, key, cells }: Candidate): Meaning {
  const isMeasured = cells.length > 0 && mostly(cells, looksNumeric) && !SET.test(header.words);
  const isRate = header.name === "" && header.unit?.startsWith("requests");
  if (isMeasured && !isRate && VAGUE.test(header.name) && (header.unit || header.name !== "tokens"))
    return { as: IGNORE, needs: "meaning" };
  const isOwnMetric = isMeasured && MEASURED.test(header.words) && !metricInfo(key).unit;
  return { as: `${isOwnMetric ? "metrics" : "label"}.${key}` };
}

function byHeader(column: Candidate, all: Candidate[]): Meaning {
  const { text, header, key, cells } = column;
  const [, map, name = ""] = MAPS.exec(text) ?? [];
  if (map)
    return map === "metrics" && metricInfo(name).unit ? { as: IGNORE } : { as: text.replace(/^labels/, "label") };
  const { target } = header;
  const holdsTimes = cells.length > 0 && cells.every((cell) => wallClock(cell) !== undefined);
  if (!target) return holdsTimes && !has(all, "startedAt") ? { as: "startedAt" } : asOwn(column);
  if (metricInfo(target).unit) return asMetric(target, column, all);
  if (COUNTS.includes(target) || TOKEN_TOTALS.includes(target)) {
    // With no count of what came back, a plan would make every row look lost.
    const isIdle = target === "requests.planned" && !has(all, "requests.ok", "requests.errored");
    // Under such a name, 1 may mean that the test passed, and 100 may be a percentage.
    const isFlag =
      /^(?:success|ok)$/.test(header.words) && cells.every((cell) => /^(?:[01]|100\.0+|\d*\.\d+)$/.test(cell));
    const isCount = mostly(cells, looksNumeric) && header.unit === null && !isFlag;
    return { as: isCount && !isIdle ? target : `label.${key}` };
  }
  if (!fitsField(target, column, all))
    return header.words === "concurrency" && mostly(cells, looksNumeric)
      ? { as: "metrics.measured_concurrency" }
      : { as: `label.${key}` };
  return { as: target, alsoLabel: isLooseSpelling(header) && (target === "hardware" || target === "gpus") };
}

function byMapping({ as, unit }: ColumnMapping, column: Candidate): Meaning {
  return unit ? { as, unit } : withUnit(as, column, column.header.target === as && metricInfo(as).unit !== "ms");
}

/** One column to a target: a mapped one, then one that has values, then the setting before its measured mean. */
function withoutRivals(columns: Column[]): Column[] {
  const taken = new Set<string>();
  const ranked = sortBy(columns, [
    ({ mapped }) => Number(!mapped),
    ({ examples }) => Number(examples.length === 0),
    ({ words }) => Number(words === "concurrency"),
  ]);
  const rivals = ranked.filter(({ as, needs }) => as !== IGNORE && !needs && taken.size === taken.add(as).size);
  return columns.map((column) => {
    if (!rivals.includes(column)) return column;
    const isMeasured = isMetricTarget(column.as) || column.words === "concurrency";
    const free = !isMeasured && !taken.has(`label.${column.key}`) && !COUNTS.includes(column.as);
    return { ...column, as: free ? `label.${column.key}` : IGNORE, unit: null, alsoLabel: false };
  });
}

/** No server is this fast. InferenceX's own CSV export heads its seconds with "(ms)". */
const LEAST_MS = new Map(Object.entries({ "tpot.mean": 0.25, "tpot.p50": 0.25, "ttft.mean": 1, "ttft.p50": 1 }));

function withDoubts(columns: Column[], { rows }: Grid, mappings: ColumnMapping[]): Column[] {
  const given = ({ header }: Column): string | undefined => mappingOf(header, mappings)?.unit;
  const inMs = columns.filter((column) => column.unit === "ms" && !given(column));
  // That one column was mapped to seconds is no reason to believe the other headers.
  const headedMs = columns.filter((column) => readHeader(column.header).unit === "ms" && given(column) !== "ms");
  const doubted = headedMs.some(({ as, index }) => {
    const values = rows
      .map(({ cells }) => Number(cells[index]?.replace(/^0,/, "0.").replaceAll(",", "")))
      .filter(Boolean);
    return values.length > 0 && values.every((value) => value > 0 && value < (LEAST_MS.get(as) ?? 0));
  });
  return columns.map((column) =>
    doubted && inMs.includes(column) && column.examples.length > 0
      ? { ...column, unit: null, needs: "unit", doubted }
      : column,
  );
}

export function settleColumns(grid: Grid, mappings: ColumnMapping[]): Column[] {
  const { headers, rows } = grid;
  const all = headers.flatMap((text, index): Candidate[] => {
    const cells = rows.map((row) => row.cells[index] ?? "").filter((cell) => !isBlank(cell));
    // pandas writes its row numbers under no header. Names there are the rows' own.
    const isIndex = /^(?:Unnamed: \d+)?$/.test(text) && cells.every(looksNumeric);
    const named = text || `column ${index + 1}`;
    return isIndex ? [] : [{ text: named, index, header: readHeader(named), key: keyOf(named), cells }];
  });
  const columns = withoutRivals(
    all.map((column): Column => {
      const { text, index, header, key, cells } = column;
      const mapping = mappingOf(text, mappings);
      const meaning = mapping ? byMapping(mapping, column) : byHeader(column, all);
      return {
        header: text,
        examples: uniq(cells.slice(0, 50))
          .slice(0, 3)
          .map((cell) => clip(cell, 60)),
        unit: null,
        ...meaning,
        needs: cells.length > 0 ? (meaning.needs ?? null) : null,
        index,
        words: header.words,
        key,
        mapped: Boolean(mapping),
      };
    }),
  );
  return withDoubts(columns, grid, mappings);
}

/** A mapping outlives a change of case or punctuation in its header. */
export function mappingOf(header: string, mappings: ColumnMapping[]): ColumnMapping | undefined {
  const words = wordsOf(header);
  return (
    mappings.find((each) => each.header === header) ??
    mappings.find((each) => words !== "" && wordsOf(each.header) === words)
  );
}
