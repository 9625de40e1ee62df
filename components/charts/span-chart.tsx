import clsx from "clsx";
import type { ReactNode } from "react";
import { scaleFor } from "@/components/charts/scales";
import { TONE_TEXT, type Tone } from "@/components/ui/status";

export interface SpanRow {
  key: string;
  label: ReactNode;
  /** The filled dot. */
  value: number;
  tone: Tone;
  /** A shaded stretch: the noise, or an interval. */
  band?: [from: number, to: number] | null;
  /** A hollow dot to read the value against. */
  from?: number | null;
  /** An upright line, such as a threshold. */
  mark?: number | null;
  /** The value in words, which is also what a screen reader gets. */
  text: ReactNode;
}

interface SpanChartProps {
  label: string;
  rows: SpanRow[];
  format(tick: number): string;
  /** Under the axis. */
  title: string;
  /** A line through every row. */
  origin?: number;
  /** The axis ends at the values, and not at the round numbers beyond them. */
  tight?: boolean;
}

const ROW =
  "grid grid-cols-[minmax(0,1fr)_5.5rem] items-center gap-x-4 sm:grid-cols-[minmax(0,5fr)_minmax(0,6fr)_5.5rem]";
const DOT = "absolute top-1/2 size-2.5 -translate-1/2 rounded-full";

/** A row for each thing, all on one axis. Plain elements, so that long names wrap and it prints. */
export function SpanChart({ label, rows, format, title, origin, tight }: SpanChartProps): ReactNode {
  const values = rows.flatMap(({ value, band, from, mark }) => [value, ...(band ?? []), from ?? value, mark ?? value]);
  const reached = [...values, ...(origin === undefined ? [] : [origin])];
  const round = scaleFor("linear", reached, 4);
  const ends = [Math.min(...reached), Math.max(...reached)] as const;
  const [least, most] = tight && ends[0] < ends[1] ? ends : round.domain;
  const ticks = round.ticks.filter((tick) => tick >= least && tick <= most);
  const share = (value: number): number => (100 * (value - least)) / (most - least);
  const at = (value: number): { left: string } => ({ left: `${share(value)}%` });
  return (
    <figure aria-label={label} className="[print-color-adjust:exact]">
      {rows.map(({ key, label: name, value, tone, band, from, mark, text }) => (
        <div key={key} className={clsx(ROW, "break-inside-avoid hover:bg-raised/50")}>
          <div className="min-w-0 py-1 max-sm:col-span-2 max-sm:pb-0">{name}</div>
          <div className={clsx("relative mx-2 h-full min-h-7", TONE_TEXT[tone])} aria-hidden>
            {ticks.map((tick) => (
              <span
                key={tick}
                style={at(tick)}
                className={clsx("absolute inset-y-0 w-px", tick === origin ? "bg-muted/60" : "bg-(--grid)")}
              />
            ))}
            {band && (
              <span
                style={{ ...at(band[0]), width: `${share(band[1]) - share(band[0])}%` }}
                className="absolute top-1/2 h-3 min-w-px -translate-y-1/2 rounded-sm bg-muted/20"
              />
            )}
            {typeof mark === "number" && (
              <span style={at(mark)} className="absolute top-1/2 h-4 w-0.5 -translate-1/2 bg-ink" />
            )}
            {typeof from === "number" && (
              <span style={at(from)} className={clsx(DOT, "border-[1.5px] border-muted bg-surface")} />
            )}
            <span style={at(value)} className={clsx(DOT, "bg-current")} />
          </div>
          <div className={clsx("text-right tabular-nums", tone !== "neutral" && ["font-medium", TONE_TEXT[tone]])}>
            {text}
          </div>
        </div>
      ))}
      <div className={clsx(ROW, "text-[11px] text-muted")} aria-hidden>
        <div className="mx-2 sm:col-start-2">
          <div className="relative h-5">
            {ticks.map((tick) => (
              <span key={tick} style={at(tick)} className="absolute -translate-x-1/2 tabular-nums">
                {format(tick)}
              </span>
            ))}
          </div>
          <div className="text-center">{title}</div>
        </div>
      </div>
    </figure>
  );
}
