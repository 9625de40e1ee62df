import { maxBy } from "es-toolkit";
import { readCsv } from "@/lib/formats/text/csv";
import { clip } from "@/lib/util/text";
import { readHeader, unitNamed } from "./header";

export interface GridRow {
  /** Counted from the first row under the header. */
  number: number;
  cells: string[];
  /** The line of text above it, in a table that is split under headings. */
  section?: string;
}

export interface Grid {
  headers: string[];
  rows: GridRow[];
  commaDelimited: boolean;
  /** Lines that are neither the header nor a load point. */
  leftOut: string[];
}

const HEADER_WITHIN = 15;
const MOST_COLUMNS = 500;
const COMMENT = /^\s*"?#[ #]|^```/;
const TOTAL = /^(?:(?:grand |sub)?totals?|sum|average|avg|mean|median|overall|std(?:dev)?)\W*$/i;

const isWords = (cell: string): boolean =>
  /\p{L}/u.test(cell) && !/^\W*\d[\d.,]*(?:e[+-]?\d+|\s*\S{1,5})?\W*$/i.test(cell);

function namesIn(line: string): number {
  if (COMMENT.test(line)) return 0;
  const bare = line.slice(0, 20_000).replace(/"[^"]*"/g, (quoted) => quoted.replace(/[,;\t|]/g, " "));
  return Math.max(...[",", ";", "\t", "|"].map((delimiter) => bare.split(delimiter).filter(isWords).length));
}

/** The header is the line with the most names, and may stand under a title. */
function headerOffset(text: string): number | null {
  const lines = [...text.slice(0, 1 << 16).matchAll(/^.*[^\s,;|"].*$/gm)].slice(0, HEADER_WITHIN);
  const header = maxBy(lines, ([line]) => namesIn(line));
  return header && namesIn(header[0]) >= 2 ? header.index : null;
}

/** A row of units under the header, with a dash or nothing for a column that has none. */
function areUnits(cells: string[]): boolean {
  const isMark = (cell: string): boolean => /^(?:|[-–—]|[([].*[)\]])$/.test(cell);
  return (
    cells.some(Boolean) && !cells.some((cell) => /\d/.test(cell)) && (cells.some(unitNamed) || cells.every(isMark))
  );
}

function withUnit(name: string, cell = ""): string {
  const unit = cell.replace(/^[([]|[)\]]$/g, "");
  return /\p{L}|%/u.test(unit) && !readHeader(name).unit ? `${name} (${unit})` : name;
}

/** Two columns of one name are told apart as pandas does it. */
function distinct(names: string[]): string[] {
  const seen = new Map<string, number>();
  return names.map((name) => {
    const before = seen.get(name) ?? 0;
    seen.set(name, before + 1);
    return before === 0 || name === "" ? name : `${name}.${before}`;
  });
}

/** The cells of a table as people keep one, or null for text with no header. */
export function readGrid(text: string): Grid | null {
  const offset = headerOffset(text);
  if (offset === null) return null;
  const { rows: lines, commaDelimited } = readCsv(text.slice(offset), /.*/);
  const [names = [], ...body] = lines;
  const units = areUnits(body[0] ?? []) ? body.shift() : undefined;
  if (names.length > MOST_COLUMNS) return null;
  const headers = distinct(
    names.map((name, column) => clip(withUnit(name, units?.[column]).replace(/\s+/g, " "), 180).trim()),
  );
  const grid: Grid = { headers, rows: [], commaDelimited, leftOut: [] };
  const firstOf = (cells: string[]): string => cells.find(Boolean) ?? "";
  const hasTotals = !body.every((cells) => TOTAL.test(firstOf(cells)));
  let section: string | undefined;
  for (const [index, cells] of body.entries()) {
    const first = firstOf(cells);
    // A script that appends its results may append its header too.
    if (COMMENT.test(first) || names.every((name, column) => name === (cells[column] ?? ""))) continue;
    const isHeading = cells.filter(Boolean).length === 1 && isWords(first);
    if (isHeading) section = clip(first, 200);
    if (isHeading || (hasTotals && TOTAL.test(first))) grid.leftOut.push(clip(first, 40));
    else grid.rows.push({ number: index + 1, cells, section });
  }
  return grid;
}
