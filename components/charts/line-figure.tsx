"use client";

import { type ReactNode, useRef } from "react";
import { saveCsv } from "@/lib/client/save-file";
import { exportPng, fileName } from "./export";
import { ExportButtons } from "./export-buttons";
import { LineChart, type LineChartProps } from "./line-chart";

interface LineFigureProps extends Omit<LineChartProps, "label"> {
  title: string;
  note?: string;
  /** What it is of, for an exported picture. */
  subject: string;
  /** Its data, for an export. */
  rows(): Record<string, unknown>[];
}

/** One of several charts in a card, under a small heading. The card has their legend. */
export function LineFigure({ title, note, subject, rows, ...chart }: LineFigureProps): ReactNode {
  const drawing = useRef<HTMLDivElement>(null);
  return (
    <figure className="min-w-0">
      <figcaption className="flex items-center justify-between gap-x-3 text-xs">
        <h3 className="font-medium">
          {title} <span className="font-normal text-muted">{note}</span>
        </h3>
        <ExportButtons
          title={title}
          onPng={() =>
            drawing.current && exportPng(title, [subject, note].filter(Boolean).join(" · "), drawing.current)
          }
          onCsv={() => saveCsv(`${fileName(title)}.csv`, rows())}
        />
      </figcaption>
      <div ref={drawing}>
        <LineChart label={title} {...chart} />
      </div>
    </figure>
  );
}
