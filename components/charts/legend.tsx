"use client";

import type { ReactNode } from "react";
import { useHardwareLooks } from "@/components/ui/hardware";
import { NO_HARDWARE } from "@/lib/domain/runs/case-label";
import { DASHES, isHollow, isRinged, type PlotPoint, type PlotSeries } from "./series";

export function LineSample({
  hardware,
  look: place,
  line,
  mark,
  color,
}: Pick<PlotSeries, "hardware" | "look" | "line" | "color"> & Pick<PlotPoint, "mark">): ReactNode {
  const look = { ...useHardwareLooks()(hardware, place), ...(color && { color }) };
  const half = line === undefined ? 8 : 17;
  return (
    <svg width={half * 2} height="16" viewBox={`${-half} -8 ${half * 2} 16`} className="shrink-0" aria-hidden="true">
      {line !== undefined && (
        <path
          d={`M${-half} 0H${half}`}
          stroke={look.color}
          strokeWidth={1.6}
          strokeDasharray={DASHES[line % DASHES.length]}
        />
      )}
      <path
        d={look.marker}
        transform="scale(0.9)"
        fill={isHollow({ mark }) ? "var(--surface)" : look.color}
        stroke={isHollow({ mark }) ? look.color : "none"}
        strokeWidth={1.5}
      />
      {isRinged({ mark }) && (
        <circle r={7} fill="var(--bad)" fillOpacity={0.14} stroke="var(--bad)" strokeWidth={1.5} />
      )}
    </svg>
  );
}

export function Key({ sample, children }: { sample: ReactNode; children: ReactNode }): ReactNode {
  return (
    <li className="flex min-w-0 items-center gap-1.5">
      {sample}
      <span className="min-w-0 text-muted [overflow-wrap:anywhere]">{children}</span>
    </li>
  );
}

/** `children` are further keys, for what else the chart draws. */
export function Legend({
  series = [],
  children,
}: {
  series?: Omit<PlotSeries, "points">[];
  children?: ReactNode;
}): ReactNode {
  return (
    <ul aria-label="Legend" className="flex flex-wrap gap-x-5 gap-y-1 text-xs">
      {series
        .filter(({ dim }) => !dim)
        .map(({ key, hardware, look, line, color, label }) => (
          <Key key={key} sample={<LineSample hardware={hardware} look={look} line={line} color={color} />}>
            <span className="font-medium text-ink">{look === undefined ? (hardware ?? NO_HARDWARE) : label}</span>
            {look === undefined && ` ${label}`}
          </Key>
        ))}
      {children}
    </ul>
  );
}

export function Swatch({ color }: { color: string }): ReactNode {
  return <span className="size-2.5 shrink-0 rounded-[3px]" style={{ background: color }} />;
}

export function Rule({ color, dash, upright }: { color: string; dash?: string; upright?: boolean }): ReactNode {
  return (
    <svg width={upright ? 6 : 20} height="14" className="shrink-0" aria-hidden="true">
      <path d={upright ? "M3 0V14" : "M0 7H20"} stroke={color} strokeWidth={1.5} strokeDasharray={dash} />
    </svg>
  );
}
