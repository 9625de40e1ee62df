import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "./link";

export interface Tab {
  href: string;
  label: ReactNode;
  current: boolean;
}

/** Tabs that are links, so that each has an address. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode {
  return (
    <nav aria-label={label} className="flex gap-x-5 overflow-x-auto border-b max-sm:flex-wrap print:hidden">
      {tabs.map(({ href, label: text, current }) => (
        <Link
          key={href}
          href={href}
          aria-current={current ? "page" : undefined}
          className={clsx(
            "inline-flex items-center gap-1.5 whitespace-nowrap border-b-2 py-2 font-medium -outline-offset-2",
            current ? "border-accent" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {text}
        </Link>
      ))}
    </nav>
  );
}
