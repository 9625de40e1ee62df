"use client";

import clsx from "clsx";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { DESTINATIONS } from "./destinations";
import { useFollowing } from "./following";

export function Navigation({ onNavigate }: { onNavigate(): void }): ReactNode {
  const [path, follow] = [usePathname(), useFollowing()];
  const isUnder = (base: string): boolean => path === base || path.startsWith(`${base}/`);
  return (
    <nav aria-label="Main" className="grid grid-cols-2 gap-x-3 gap-y-4 px-3 sm:grid-cols-4 lg:grid-cols-1">
      {DESTINATIONS.map((group) => (
        <div key={group[0]?.href} className="flex flex-col gap-px">
          {group.map(({ href, label, icon: Icon, also = [] }) => {
            const current = [href, ...also].some(isUnder);
            return (
              <Link
                key={href}
                href={follow(href)}
                onClick={onNavigate}
                aria-current={current ? "page" : undefined}
                className={clsx(
                  "flex h-9 items-center gap-2 rounded-md px-2 font-medium -outline-offset-2 lg:h-8",
                  current ? "bg-ink/[0.07]" : "text-muted hover:bg-ink/[0.04] hover:text-ink",
                )}
              >
                <Icon size={15} aria-hidden />
                {label}
              </Link>
            );
          })}
        </div>
      ))}
    </nav>
  );
}
