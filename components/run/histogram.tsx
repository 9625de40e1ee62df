"use client";

import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { AXIS, GRID, Y_AXIS_WIDTH } from "@/components/charts/axis-style";
import { scaleFor } from "@/components/charts/scales";
import { TooltipBox } from "@/components/charts/tooltip";
import { useWidth } from "@/components/charts/use-width";
import { Card } from "@/components/ui/page";
import type { Timeline } from "@/lib/domain/runs/timeline";
import { formatCompact, formatCount, formatNumber } from "@/lib/util/display";

export function Histogram({ bins }: { bins: Timeline["histogram"] }): ReactNode {
  const [width, measured] = useWidth();
  const { domain, ticks, format } = scaleFor("linear", [0, ...bins.map(({ count }) => count)], 4);
  return (
    <Card title="Latency histogram" note="Successful requests, by end-to-end latency" className="min-w-0 grow basis-80">
      <div ref={measured} role="img" aria-label="Latency histogram" className="h-56 overflow-x-clip">
        {width > 0 && (
          <BarChart
            width={width}
            height={224}
            data={bins}
            barCategoryGap={1}
            margin={{ top: 8, right: 16, bottom: 2, left: 0 }}
            accessibilityLayer={false}
          >
            <CartesianGrid {...GRID} />
            <XAxis
              {...AXIS}
              dataKey="from"
              interval="equidistantPreserveStart"
              minTickGap={20}
              tickFormatter={formatCompact}
              height={38}
              label={{ value: "ms · lower is better", position: "insideBottom", offset: 0, ...AXIS.tick }}
            />
            <YAxis
              {...AXIS}
              width={Y_AXIS_WIDTH}
              axisLine={false}
              domain={domain}
              ticks={ticks.filter(Number.isInteger)}
              tickFormatter={format}
            />
            <Bar dataKey="count" fill="var(--accent)" fillOpacity={0.75} isAnimationActive={false} />
            <Tooltip
              isAnimationActive={false}
              cursor={{ fill: "var(--raised)" }}
              content={({ active, label }) => {
                const bin = active ? bins.find(({ from }) => from === Number(label)) : undefined;
                return (
                  bin && (
                    <TooltipBox
                      title={`${formatNumber(bin.from)} to ${formatNumber(bin.to)} ms`}
                      rows={[["Requests", formatCount(bin.count)]]}
                    />
                  )
                );
              }}
            />
          </BarChart>
        )}
      </div>
    </Card>
  );
}
