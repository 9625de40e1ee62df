"use client";

import { X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { formatCount } from "@/lib/util/display";
import { Button } from "./button";
import type { Column } from "./table";

export interface Selection {
  /** In the order that they were ticked. */
  ids: string[];
  has(id: string): boolean;
  set(ids: string[], ticked: boolean): void;
  clear(): void;
}

/** Ticked rows, kept across pages and orders. They are dropped when `scope` changes, so none is acted on unseen. */
export function useSelection(scope: string): Selection {
  const [state, setState] = useState({ scope, ids: new Set<string>() });
  if (state.scope !== scope) setState({ scope, ids: new Set() });
  return {
    ids: [...state.ids],
    has: (id) => state.ids.has(id),
    set: (ids, ticked) =>
      setState((now) => {
        // An answer that was asked for under another scope.
        if (now.scope !== scope) return now;
        const next = new Set(now.ids);
        for (const id of ids) next[ticked ? "add" : "delete"](id);
        return { scope, ids: next };
      }),
    clear: () => setState((now) => ({ ...now, ids: new Set() })),
  };
}

interface TickProps {
  label: string;
  checked: boolean | "some";
  onTick(checked: boolean, withShift: boolean): void;
}

function Tick({ label, checked, onTick }: TickProps): ReactNode {
  return (
    <input
      type="checkbox"
      aria-label={label}
      className="mt-0.5 block size-4 cursor-pointer accent-accent print:hidden"
      checked={checked === true}
      ref={(box) => {
        if (box) box.indeterminate = checked === "some";
      }}
      onChange={({ target, nativeEvent }) =>
        onTick(target.checked, "shiftKey" in nativeEvent && nativeEvent.shiftKey === true)
      }
    />
  );
}

/** A column of tick boxes for these rows. Shift ticks, or unticks, all from the last one clicked. */
export function useTickColumn<Row extends { id: string }>(
  selection: Selection,
  rows: Row[],
  nameOf: (row: Row) => string,
): Column<Row> {
  const last = useRef("");
  const ids = rows.map(({ id }) => id);
  const ticked = ids.filter(selection.has).length;
  function tick(id: string, checked: boolean, withShift: boolean): void {
    const [from, to] = [withShift ? ids.indexOf(last.current) : -1, ids.indexOf(id)];
    if (to < 0) return;
    selection.set(from < 0 ? [id] : ids.slice(Math.min(from, to), Math.max(from, to) + 1), checked);
    last.current = id;
  }
  return {
    header: "Selected",
    bare: true,
    control: (
      <Tick
        label="Select all on this page"
        checked={ticked > 0 && (ticked === ids.length || "some")}
        onTick={(checked) => selection.set(ids, checked)}
      />
    ),
    cell: (row) => (
      <Tick label={`Select ${nameOf(row)}`} checked={selection.has(row.id)} onTick={(...how) => tick(row.id, ...how)} />
    ),
  };
}

/** Stays at the foot of the window while anything is selected. It goes after the table. */
export function SelectionBar({ selection, children }: { selection: Selection; children: ReactNode }): ReactNode {
  if (selection.ids.length === 0) return null;
  return (
    <section
      aria-label="Selection"
      className="sticky bottom-4 z-10 mx-auto flex max-w-full flex-wrap items-center gap-2 rounded-lg border border-accent/40 bg-surface p-2 shadow-xl print:hidden"
    >
      <Button look="quiet" icon={X} aria-label="Clear the selection" onClick={selection.clear} />
      <span role="status" className="whitespace-nowrap font-medium tabular-nums">
        {formatCount(selection.ids.length)} selected
      </span>
      {children}
    </section>
  );
}
