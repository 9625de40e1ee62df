"use client";

import { type ReactNode, useState } from "react";
import { LineChart, type LineChartProps } from "@/components/charts/line-chart";

export interface StripChart extends Omit<LineChartProps, "label" | "shared"> {
  title: string;
  unit: string;
  legend?: ReactNode;
}

/** Charts on one axis of time. A pointer over one shows the same moment in all. */
export function StripCharts({ charts, className }: { charts: StripChart[]; className?: string }): ReactNode {
  const [x, onPoint] = useState<number | null>(null);
  return (
    <div className={`grid gap-x-6 gap-y-2 ${className ?? ""}`}>
      {charts.map(({ title, unit, legend, ...chart }) => (
        <figure key={title} aria-label={`${title} over the run`} className="flex min-w-0 flex-col justify-between">
          <figcaption className="flex flex-wrap items-baseline justify-between gap-x-4">
            <h3 className="font-medium text-xs leading-6">
              {title} <span className="font-normal text-muted">{unit}</span>
            </h3>
            {legend}
          </figcaption>
          <LineChart label={title} {...chart} shared={{ x, onPoint }} />
        </figure>
      ))}
    </div>
  );
}
