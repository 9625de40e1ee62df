"use client";

import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

/** Its content is rendered only when open, since the schemas of all routes together run to thousands of rows. */
export function Disclosure({
  summary,
  className,
  children,
}: {
  summary: ReactNode;
  className: string;
  children: ReactNode;
}): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary
        className={clsx("flex cursor-pointer list-none gap-1.5 -outline-offset-2 hover:bg-raised/50", className)}
      >
        <ChevronRight size={14} className={clsx("mt-[3px] shrink-0 text-muted", open && "rotate-90")} aria-hidden />
        {summary}
      </summary>
      {open && children}
    </details>
  );
}
