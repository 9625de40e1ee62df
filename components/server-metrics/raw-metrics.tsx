"use client";

import type { ReactNode } from "react";
import { InputFilter } from "@/components/ui/filters";
import { Folded } from "@/components/ui/folded";
import { Card } from "@/components/ui/page";
import { Empty } from "@/components/ui/states";
import { useFilters } from "@/lib/client/filters";
import type { RawMetric, ServerMetrics } from "@/lib/domain/server-metrics/server-metrics";
import { formatCount, formatNumber, plural } from "@/lib/util/display";

type Labels = RawMetric["series"][number]["labels"];

const FIRST_SERIES = 4;

const inWords = (labels: Labels): string[] => Object.entries(labels).map(([key, value]) => `${key}=${value}`);

function Series({ series, omitted }: RawMetric): ReactNode {
  // What all its series share tells them no further apart, unless labels are all that it has.
  const isShared = (label: string): boolean => series.every(({ labels }) => inWords(labels).includes(label));
  const shared = inWords(series[0]?.labels ?? {}).filter(isShared);
  return (
    <div className="min-w-0 text-xs">
      <Folded items={series} first={FIRST_SERIES} rest="more series">
        {(shown) => (
          <ul className="flex flex-col gap-1 px-4 pb-2 md:pt-2.5">
            {shown.map(({ labels, values }) => {
              const figures = Object.entries(values);
              const own = inWords(labels).filter((label) => figures.length === 0 || !shared.includes(label));
              return (
                <li key={inWords(labels).join()} className="flex flex-wrap justify-between gap-x-4">
                  <span className="flex flex-wrap gap-x-3 tabular-nums">
                    {figures.map(([name, value]) => (
                      <span key={name}>
                        <span className="text-muted">{name}</span>{" "}
                        {(Number.isInteger(value) ? formatCount : formatNumber)(value)}
                      </span>
                    ))}
                  </span>
                  <span className={figures.length > 0 ? "min-w-0 font-mono text-muted" : "w-full font-mono"}>
                    {own.join(" ")}
                  </span>
                </li>
              );
            })}
          </ul>
        )}
      </Folded>
      {omitted > 0 && (
        <p className="px-4 pb-2 text-muted">The file has {plural(omitted, "more series", "more series")}.</p>
      )}
    </div>
  );
}

export function RawMetrics({ raw, rawOmitted }: ServerMetrics): ReactNode {
  const [{ serverMetric }, setFilters] = useFilters(["serverMetric"]);
  if (raw.length === 0) return null;
  const words = serverMetric?.toLowerCase().split(/\s+/) ?? [];
  const found = raw.filter(({ name, help }) => words.every((word) => `${name} ${help}`.toLowerCase().includes(word)));
  return (
    <Card
      flush
      anchor="all-server-metrics"
      title="All of the server's metrics"
      note={`Under the engine's own names, in its own units.${rawOmitted > 0 ? ` The file has ${formatCount(rawOmitted)} more.` : ""}`}
      actions={
        <InputFilter
          label="Find a metric"
          placeholder="Find a metric"
          value={serverMetric}
          onChange={(value) => setFilters({ serverMetric: value })}
        />
      }
    >
      {found.length === 0 && <Empty title="No metric has those words in its name or description" />}
      <Folded key={serverMetric} items={found} first={serverMetric ? 20 : 0} rest={serverMetric ? "more" : "metrics"}>
        {(shown) => (
          <ul aria-label="The server's metrics" className="divide-y [overflow-wrap:anywhere]">
            {shown.map((metric) => (
              <li key={metric.name} className="grid md:grid-cols-[2fr_3fr]">
                <div className="min-w-0 px-4 py-2 text-xs">
                  <span className="font-medium font-mono">{metric.name}</span>{" "}
                  <span className="text-muted">{metric.type}</span>
                  <p className="text-muted">{metric.help}</p>
                </div>
                <Series {...metric} />
              </li>
            ))}
          </ul>
        )}
      </Folded>
    </Card>
  );
}
