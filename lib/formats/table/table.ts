/** People's own tables, with a row to a load point. It is tried on the files that no tool's reader took. */
import { pick } from "es-toolkit";
import { checkLimit } from "@/lib/domain/api/limits";
import type { Evidence, Load } from "@/lib/domain/ingest/evidence";
import {
  type ColumnMapping,
  isMetricTarget,
  type TableColumn,
  TOO_SMALL_FOR_MS,
  unitsOf,
} from "@/lib/domain/ingest/table";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { DamagedFile, type Source } from "@/lib/formats/format";
import { looksLikeJson } from "@/lib/formats/text/json";
import { isBinary } from "@/lib/formats/text/source";
import { baseName } from "@/lib/util/paths";
import { listInWords } from "@/lib/util/text";
import { asLine, exportMapping, isBoardExport, unescaped } from "./board-export";
import { looksNumeric } from "./cells";
import { type Column, mappingOf, settleColumns } from "./columns";
import { type Grid, readGrid } from "./grid";
import { lostRow, rowReader } from "./row";
import { separateUnlikeRows } from "./unlike-rows";

export interface Table {
  columns: TableColumn[];
  /** Absent for a table that is not read. */
  evidence?: Evidence;
  /** Why some or all of it is not read. */
  note: string | null;
}

export const isTableName = (path: string): boolean => /\.[ct]sv$/i.test(path);
/** A spreadsheet saves tab-separated text as .txt, and a file posted as a request's body has no name. */
export const mayBeTable = (path: string): boolean => isTableName(path) || /\.txt$|^[^.]*$/i.test(baseName(path));

const OF_A_REQUEST = /^(?:req(?:uest)?|session|conversation)_(?:id|idx|index|no|num|number)$|^elapsed/;
/** More rows than this with the same settings are samples over time. */
const MOST_REPEATS = 30;
const HOW_TO_MAP = 'Map its columns on the Upload page, or under "tables" in a run.json.';

const isResult = ({ as, needs, examples }: Column): boolean =>
  isMetricTarget(as) && !needs && examples.length > 0 && ["ms", "tokens/s", "requests/s"].includes(metricInfo(as).unit);

function questionsAbout(columns: Column[]): string[] {
  const asking = (needs: Column["needs"]): Column[] => columns.filter((column) => column.needs === needs);
  const named = (some: Column[]): string => listInWords(some.map(({ header }) => `"${header}"`));
  const [units, meanings] = [asking("unit"), asking("meaning")];
  const choices = [...unitsOf(units[0]?.as ?? "").keys()].join(", ");
  return [
    units.some(({ doubted }) => doubted) && TOO_SMALL_FOR_MS,
    units.length > 0 && `The unit of ${named(units)} is not known (${choices}).`,
    meanings.length > 0 &&
      `It is not known which metric, statistic and unit ${named(meanings)} ${meanings.length === 1 ? "is" : "are"}.`,
  ].filter((question) => question !== false);
}

/** With no line break at its end, a table may have been cut inside its last row. */
function checkEnd(text: string, { rows, headers }: Grid, columns: Column[]): "cut" | "unsure" | null {
  const last = rows.at(-1)?.cells;
  if (!last || /[\r\n]\s*$/.test(text.slice(-100))) return null;
  if (last.length < (rows.at(-2)?.cells ?? headers).length) return "cut";
  const final = columns.find(({ index }) => index === headers.length - 1);
  return final && !/^(?:label\.|ignore$)/.test(final.as) && !text.endsWith('"') ? "unsure" : null;
}

function readRows(text: string, grid: Grid, columns: Column[], path: string): Evidence & { loads: Load[] } {
  checkLimit("runs", grid.rows.length);
  const loads = grid.rows.map(rowReader(grid, columns, path, !isBoardExport(grid)));
  const end = checkEnd(text, grid, columns);
  if (end === "cut") loads.splice(-1, 1, lostRow(`The last row of ${path} is cut short`));
  const warnings = [
    end === "unsure" &&
      "It does not end with a line break. If it was cut short, its last value is wrong and later rows are lost.",
    grid.leftOut.length > 0 &&
      `These rows are no load points, and were left out: ${listInWords(grid.leftOut.map((cell) => `"${cell}"`))}.`,
  ];
  return { loads, warnings: warnings.filter((warning) => warning !== false) };
}

function gridOf(text: string): Grid | null {
  const grid = readGrid(text);
  return grid && isBoardExport(grid) ? unescaped(grid) : grid;
}

/** Enough to tell what a file is, so that a long list of requests is not parsed to its end. */
function sampleOf(source: Source): Grid | null {
  const { head, path } = source;
  if (isBinary(source) || looksLikeJson(head)) return null;
  const lines = head.slice(0, 1 << 16).split(/(?<=\n)/, 200);
  // A quoted cell may span lines, and the sample may end inside one.
  for (const count of [lines.length, lines.length - 1, 20, 2]) {
    try {
      const grid = gridOf(lines.slice(0, count).join(""));
      if (!grid?.rows.some(({ cells }) => cells.some(looksNumeric))) return null;
      // Without the name of one, text is a table only if all of it is. Markdown's tables are in notes.
      const isEven = grid.rows.slice(0, -1).every(({ cells }) => cells.length === grid.headers.length);
      return isTableName(path) || (isEven && !/^\s*\|/m.test(head)) ? grid : null;
    } catch (error) {
      if (!(error instanceof DamagedFile)) throw error;
    }
  }
  return null;
}

/** `mapping` is undefined for a file that no `run.json` names. Null for a file that is no table. */
export async function readTable(source: Source, mapping: ColumnMapping[] | undefined): Promise<Table | null> {
  const sample = sampleOf(source);
  if (!sample) return null;
  const mappings = [...(mapping ?? []), ...(isBoardExport(sample) ? exportMapping(sample) : [])];
  let columns = settleColumns(sample, mappings);
  const answer = (notes: string[], evidence?: Evidence): Table => ({
    columns: columns.map((column) => pick(column, ["header", "examples", "as", "unit", "needs", "doubted"])),
    evidence,
    note: notes.length > 0 ? notes.join(" ") : null,
  });
  if (!mapping && columns.some(({ words }) => OF_A_REQUEST.test(words)))
    return answer(["It seems to have a row to a request or a moment, and a table is read with a row to a load point."]);
  const measures = (column: Column): boolean =>
    isResult(column) ||
    (column.mapped && !column.needs && (isMetricTarget(column.as) || column.as.startsWith("metrics.")));
  if (!columns.some(measures) && !isBoardExport(sample)) {
    const questions = questionsAbout(columns);
    return answer([...(questions.length > 0 ? questions : ["None of its columns is a known metric."]), HOW_TO_MAP]);
  }
  try {
    const text = await source.text();
    const grid = gridOf(text) ?? sample;
    columns = settleColumns(grid, mappings);
    const { loads, warnings = [] } = readRows(text, grid, columns, source.path);
    if (isBoardExport(grid))
      return answer([], {
        history: grid.rows.flatMap((row, at) => (loads[at] ? [asLine(loads[at], row, grid)] : [])),
        warnings,
      });
    const separated = separateUnlikeRows(loads);
    if (
      !mapping &&
      separated.mostRepeats > MOST_REPEATS &&
      !columns.some(({ as }) => as === "concurrency" || as === "requestRate")
    )
      return answer(["Its rows seem to be samples over time, since nothing tells them apart.", HOW_TO_MAP]);
    const absent = (mapping ?? []).filter((each) => !columns.some(({ header }) => mappingOf(header, [each])));
    const questions = questionsAbout(columns);
    const notes = [
      ...(questions.length > 0 ? [`Some columns were not read. ${questions.join(" ")} ${HOW_TO_MAP}`] : []),
      ...(absent.length > 0
        ? [`The mapping names ${listInWords(absent.map(({ header }) => `"${header}"`))}, which it does not have.`]
        : []),
    ];
    return answer(notes, { loads: separated.loads, warnings: [...notes, ...warnings, ...separated.warnings] });
  } catch (error) {
    if (!(error instanceof DamagedFile)) throw error;
    return answer([], { damage: error.message });
  }
}
