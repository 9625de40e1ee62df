"use client";

import type { ReactNode } from "react";
import { useBoard } from "@/lib/client/session";
import { NO_HARDWARE } from "@/lib/domain/runs/case-label";
import type { Column } from "./table";

export interface HardwareLook {
  color: string;
  /** An SVG path about the origin, about eight units across. */
  marker: string;
}

const MARKERS = [
  "M-3.8 0a3.8 3.8 0 1 0 7.6 0a3.8 3.8 0 1 0-7.6 0",
  "M-3.3-3.3h6.6v6.6h-6.6z",
  "M0-4.6L4.4 3.2h-8.8z",
  "M0-4.8L4.8 0 0 4.8-4.8 0z",
  "M0 4.6L4.4-3.2h-8.8z",
  "M-1.5-4.3h3v2.8h2.8v3H1.5v2.8h-3V1.5h-2.8v-3h2.8z",
  "M4.6 0L-3.2 4.4v-8.8z",
  "M-4.2 0L-2.1-3.6h4.2L4.2 0 2.1 3.6h-4.2z",
];

/** Each hardware has one colour and one marker everywhere. The last pair is for a run with no hardware. */
export function useHardwareLooks(): (hardware: string | null, ownPlace?: number) => HardwareLook {
  const names = useBoard().data?.hardware ?? [];
  return (hardware, ownPlace) => {
    const place = ownPlace ?? (hardware === null ? -1 : names.indexOf(hardware));
    const spare = MARKERS.length - 1;
    // Past the first seven, colours come round again with other markers.
    const [color, marker] = place < 0 ? [spare, spare] : [place % spare, (place + Math.floor(place / spare)) % spare];
    return { color: `var(--series-${color})`, marker: MARKERS[marker] ?? "" };
  };
}

export function hardwareColumn<Row>(nameOf: (row: Row) => string | null): Column<Row> {
  return { header: "Hardware", bare: true, cell: (row) => <HardwareName name={nameOf(row)} /> };
}

export function HardwareName({ name }: { name: string | null }): ReactNode {
  const { color, marker } = useHardwareLooks()(name);
  return (
    <span className="inline-flex max-w-full items-center gap-1.5 whitespace-nowrap">
      <svg width="10" height="10" viewBox="-5 -5 10 10" className="shrink-0" aria-hidden="true">
        <path d={marker} fill={color} />
      </svg>
      <span className={name ? "max-w-56 truncate" : "text-muted"}>{name ?? NO_HARDWARE}</span>
    </span>
  );
}
