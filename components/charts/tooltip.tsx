import clsx from "clsx";
import type { CSSProperties, ReactNode } from "react";
import type { TooltipRow } from "./tracks";

export function TooltipBox({
  title,
  rows,
  style,
}: {
  title: ReactNode;
  rows: TooltipRow[];
  style?: CSSProperties;
}): ReactNode {
  return (
    <div
      role="tooltip"
      style={style}
      className={clsx(
        "pointer-events-none z-10 w-max max-w-64 rounded-md border bg-surface px-2.5 py-2 text-xs shadow-lg",
        style && "absolute",
      )}
    >
      <div className="mb-1 font-medium [overflow-wrap:anywhere]">{title}</div>
      {rows.map(([name, value, color], at) => (
        <div key={at} className="flex justify-between gap-4">
          <span className={clsx("text-muted", color ? "truncate" : "shrink-0")}>
            {color && <span className="mr-1.5 inline-block size-2 rounded-full" style={{ background: color }} />}
            {name}
          </span>
          <span className={clsx("text-right tabular-nums [overflow-wrap:anywhere]", color && "shrink-0")}>{value}</span>
        </div>
      ))}
    </div>
  );
}
