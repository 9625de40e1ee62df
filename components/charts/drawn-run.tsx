import type { ReactNode } from "react";
import type { HardwareLook } from "@/components/ui/hardware";
import { Key, Legend } from "./legend";

/** A run on charts that overlay several. */
export interface DrawnRun extends HardwareLook {
  id: string;
  name: string;
}

export function RunMarker({ run: { color, marker } }: { run: HardwareLook }): ReactNode {
  return (
    <svg width="12" height="16" viewBox="-6 -8 12 16" className="shrink-0" aria-hidden="true">
      <path d={marker} fill={color} />
    </svg>
  );
}

/** `children` are further keys. */
export function RunLegend({ runs, children }: { runs: DrawnRun[]; children?: ReactNode }): ReactNode {
  return (
    <Legend>
      {runs.map((run) => (
        <Key key={run.id} sample={<RunMarker run={run} />}>
          <span className="font-medium text-ink">{run.name}</span>
        </Key>
      ))}
      {children}
    </Legend>
  );
}
