import clsx from "clsx";
import type { ReactNode } from "react";
import { TONE_FILL, TONE_TEXT } from "@/components/ui/status";
import type { Changes } from "@/lib/domain/run-comparison/run-comparison";
import { formatChange, formatPercent } from "@/lib/util/display";

/** With more digits where rounding would hide which side of its limit a change is on. */
function textsOf(change: number, limit: number | null): [change: string, limit: string] {
  const isClose = limit !== null && limit < 1 && Math.abs(Math.abs(change) - limit) < 0.001;
  if (!isClose) return [formatChange(change), formatPercent(limit)];
  return [formatChange(change).replace(/[\d.]+/, Math.abs(change * 100).toFixed(3)), `${(limit * 100).toFixed(3)}%`];
}

/** A run's change from the reference. Beyond a known noise limit it is filled, and with none only its text is coloured. */
export function Change({ row, at }: { row: Changes; at: number }): ReactNode {
  const [change = null, limit = null, status] = [row.changes[at], row.limits[at], row.statuses[at]];
  if (at === 0 || (change === null && !status)) return null;
  const tone = status === "better" ? "good" : status === "worse" ? "bad" : "neutral";
  const [text, noise] = change === null ? ["from 0", null] : textsOf(change, limit);
  return (
    <span className="inline-flex flex-wrap items-baseline gap-x-1.5 whitespace-nowrap text-xs leading-5">
      <span
        className={clsx(
          TONE_TEXT[tone],
          tone !== "neutral" && ["font-medium", limit !== null && ["rounded px-1", TONE_FILL[tone]]],
        )}
      >
        {text}
        {status && <span className="sr-only"> {status.replace("-", " ")}</span>}
      </span>
      {limit !== null && noise && (
        <span className="text-muted">
          <span className="sr-only">noise limit </span>±{noise}
        </span>
      )}
    </span>
  );
}
