import type { ReactNode } from "react";

/** A test id with its file dimmed, since a list's ids mostly begin alike. */
export function TestName({ test }: { test: string }): ReactNode {
  const bracket = test.indexOf("[");
  const start = bracket > 0 ? bracket : test.includes("::") ? test.lastIndexOf("::") + 2 : 0;
  return (
    <span className="[overflow-wrap:anywhere]">
      <span className="text-muted">{test.slice(0, start)}</span>
      <wbr />
      <span className="font-medium">{test.slice(start)}</span>
    </span>
  );
}
