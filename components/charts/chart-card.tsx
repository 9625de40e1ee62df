"use client";

import { type ReactNode, useRef } from "react";
import { Card } from "@/components/ui/page";
import { exportCsv, exportPng } from "./export";
import { ExportButtons } from "./export-buttons";
import { Plot, type PlotProps } from "./plot";

interface ChartCardProps extends Omit<PlotProps, "label"> {
  title: string;
  /** The unit, and which way is better. */
  note: string;
  /** What the chart is of, for an exported picture. Without it, there is no export. */
  subject?: string;
  /** Why there is nothing to show, when that is so. */
  whyEmpty: string;
  actions?: ReactNode;
  footer?: ReactNode;
}

export function ChartCard({ title, note, subject, whyEmpty, actions, footer, ...plot }: ChartCardProps): ReactNode {
  const body = useRef<HTMLDivElement>(null);
  const hasPoints = plot.series.some(({ points }) => points.some(({ y }) => y !== null));
  const fullNote = plot.y.scale === "log" ? `${note} · log scale` : note;
  const axes = {
    x: plot.x.title?.split(" · ")[0] ?? "Started",
    y: `${title} (${note.split(" · ")[0]})`,
    xIsTime: plot.x.scale === "time",
  };
  const exports = subject && hasPoints && (
    <ExportButtons
      title={title}
      onPng={() => body.current && exportPng(title, `${subject} · ${fullNote}`, body.current)}
      onCsv={() => exportCsv(title, axes, plot.series)}
    />
  );
  return (
    <Card
      title={title}
      note={fullNote}
      actions={
        (actions || exports) && (
          <>
            {actions}
            {exports}
          </>
        )
      }
    >
      <div ref={body} className="flex flex-col gap-3">
        {hasPoints ? (
          <Plot label={title} {...plot} />
        ) : (
          <p
            className="grid place-items-center rounded-md border border-dashed px-8 text-center text-muted"
            style={{ height: plot.height ?? 240 }}
          >
            {whyEmpty}
          </p>
        )}
        {hasPoints && footer}
      </div>
    </Card>
  );
}
