import type { ReactNode } from "react";
import type { HardwareLook } from "@/components/ui/hardware";
import { isHollow, isRinged, type PlotPoint } from "./series";

interface DotProps {
  x: number;
  y: number;
  point: PlotPoint;
  look: HardwareLook;
  size: number;
}

export function Dot({ x, y, point, look, size }: DotProps): ReactNode {
  const hollow = isHollow(point);
  return (
    <g transform={`translate(${x} ${y})`} className="recharts-line-dot" data-point={point.id} data-mark={point.mark}>
      {isRinged(point) && (
        <circle r={size < 0.6 ? 4.5 : 7} fill="var(--bad)" fillOpacity={0.14} stroke="var(--bad)" strokeWidth={1.5} />
      )}
      <path
        d={look.marker}
        transform={`scale(${hollow ? Math.max(size, 0.8) : size})`}
        fill={hollow ? "var(--surface)" : look.color}
        stroke={hollow ? look.color : "none"}
        strokeWidth={1.5}
      />
    </g>
  );
}
