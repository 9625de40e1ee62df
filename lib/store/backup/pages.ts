import { sumBy } from "es-toolkit";
import type { Table } from "./catalog";

/** The database as it stood at one moment. */
export interface Snapshot {
  version: number;
  tables: Table[];
  /** A table's rows as JSON, in pages that may be empty. */
  pages(table: Table): AsyncIterable<string[]>;
}

const PAGE_CHARACTERS = 1 << 20;
const MOST_ROWS = 2000;
export const FIRST_PAGE_ROWS = 8;

/** A row is anything from 50 bytes to a baseline of megabytes, so each page is sized by the one before it. */
export function nextPageRows(asked: number, rows: string[]): number {
  if (rows.length === 0) return asked;
  const fitting = Math.ceil((PAGE_CHARACTERS * rows.length) / sumBy(rows, (row) => row.length));
  return Math.min(fitting, asked * 2, MOST_ROWS);
}
