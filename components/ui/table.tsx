import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { DASH } from "@/lib/util/display";

export interface Column<Row> {
  header: string;
  /** Under the header, such as a unit. */
  unit?: string;
  cell(row: Row): ReactNode;
  /** Right-aligned, in tabular figures. */
  numeric?: boolean;
  /** Takes the room that is left, and wraps. Other columns do not. */
  wide?: boolean;
  /** Its cells explain themselves, as a badge does, so they get no label when rows are stacked. */
  bare?: boolean;
  /** For a column of buttons. */
  hideHeader?: boolean;
  sortKey?: string;
  /** In place of the header's text, such as a box that ticks every row. */
  control?: ReactNode;
}

export interface Sorting {
  key: string;
  descending: boolean;
  onSort(key: string): void;
}

function Header<Row>({ column, sorting }: { column: Column<Row>; sorting?: Sorting }): ReactNode {
  const { header, unit, sortKey, numeric, hideHeader, control } = column;
  const sorted = sorting !== undefined && sortKey === sorting.key;
  const Arrow = sorting?.descending ? ArrowDown : ArrowUp;
  const text = control ?? (
    <span className={hideHeader ? "sr-only" : undefined}>
      {header}
      {unit && <span className="unit block font-normal">{unit}</span>}
    </span>
  );
  return (
    <th
      scope="col"
      data-sorts={sortKey && sorting ? "" : undefined}
      aria-sort={sorted ? (sorting.descending ? "descending" : "ascending") : undefined}
      className={clsx(
        "relative whitespace-nowrap px-2 py-2 align-top font-medium first:pl-4 last:pr-4",
        numeric ? "text-right" : "text-left",
      )}
    >
      {sortKey && sorting ? (
        <button
          type="button"
          onClick={() => sorting.onSort(sortKey)}
          className={clsx(
            "inline-flex gap-1 hover:text-ink",
            numeric && "flex-row-reverse text-right",
            sorted && "text-ink",
          )}
        >
          {text}
          {sorted && <Arrow size={12} className="mt-0.5" aria-hidden />}
        </button>
      ) : (
        text
      )}
    </th>
  );
}

export interface TableProps<Row> {
  /** Names it for a screen reader. */
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  keyOf(row: Row, index: number): string;
  sorting?: Sorting;
  /** For many rows of one line each. */
  compact?: boolean;
}

function Cell<Row>({ column, row, compact }: { column: Column<Row>; row: Row; compact?: boolean }): ReactNode {
  const { header, unit, cell, numeric, wide, bare, hideHeader } = column;
  const content = cell(row);
  const kind = bare ? "bare" : hideHeader ? "actions" : undefined;
  return (
    <td
      data-label={wide || kind ? undefined : [header, unit].filter(Boolean).join(", ")}
      data-role={wide ? "wide" : content === null || content === DASH ? "blank" : kind}
      className={clsx(
        "px-2 align-top first:pl-4 last:pr-4",
        compact ? "py-1" : "py-2",
        numeric && "text-right tabular-nums",
        wide ? "w-full min-w-56 [overflow-wrap:anywhere]" : "whitespace-nowrap",
      )}
    >
      {content}
    </td>
  );
}

/** On a phone a table with a wide column stacks each row. One of figures alone scrolls sideways inside its card. */
export function Table<Row>({ label, columns, rows, keyOf, sorting, compact }: TableProps<Row>): ReactNode {
  return (
    <section aria-label={`${label} table`} tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table
        aria-label={label}
        className={clsx("w-full border-collapse", columns.some(({ wide }) => wide) && "stacks")}
      >
        <thead className="text-muted text-xs">
          <tr>
            {columns.map((column) => (
              <Header key={column.sortKey ?? column.header} column={column} sorting={sorting} />
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf(row, index)} className="border-t hover:bg-raised/50">
              {columns.map((column) => (
                <Cell key={column.sortKey ?? column.header} column={column} row={row} compact={compact} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
