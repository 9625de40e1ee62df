import clsx from "clsx";
import type { CSSProperties, ReactNode } from "react";

export function TooltipBox({
  title,
  rows,
  style,
}: {
  title: ReactNode;
  rows: [string, string][];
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
      {rows.map(([name, value]) => (
        <div key={name} className="flex justify-between gap-4">
          <span className="shrink-0 text-muted">{name}</span>
          <span className="text-right tabular-nums [overflow-wrap:anywhere]">{value}</span>
        </div>
      ))}
    </div>
  );
}
