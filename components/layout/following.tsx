"use client";

import { X } from "lucide-react";
import { usePathname, useSearchParams } from "next/navigation";
import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import { pinnedDefaults } from "@/lib/client/address";
import { changeFilters, cleared } from "@/lib/client/filters";
import { type Followed, filtersClearedOn, followedAfter, withFollowed } from "@/lib/client/followed-filters";
import { canonicalJson } from "@/lib/util/text";

const Following = createContext<{ followed: Followed; clear(): void }>({ followed: {}, clear() {} });

const STORED_AS = "followed-filters";

/** A reload keeps the tab's filters. An address opened anew starts with none, as it does for whoever shared it. */
function storedFilters(): Followed {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return load?.type === "navigate" ? {} : JSON.parse(sessionStorage.getItem(STORED_AS) ?? "{}");
}

export function FollowingProvider({ children }: { children: ReactNode }): ReactNode {
  const [path, query] = [usePathname(), useSearchParams()];
  const [kept, keep] = useState<Followed>({});
  const followed = followedAfter(kept, path, query, pinnedDefaults);
  if (canonicalJson(followed) !== canonicalJson(kept)) keep(followed);
  // Both throw in a browser that forbids storage, where the filters then last until a reload.
  useEffect(() => {
    try {
      keep(storedFilters());
    } catch {}
  }, []);
  useEffect(() => {
    try {
      sessionStorage.setItem(STORED_AS, JSON.stringify(kept));
    } catch {}
  }, [kept]);
  function clear(): void {
    keep({});
    changeFilters(cleared(filtersClearedOn(path)));
  }
  return <Following value={{ followed, clear }}>{children}</Following>;
}

/** Gives a link to another page the reader's filters. */
export function useFollowing(): (href: string) => string {
  const { followed } = use(Following);
  return (href) => withFollowed(href, followed);
}

/** So that no filter lies in wait unseen. */
export function FollowedFilters(): ReactNode {
  const { followed, clear } = use(Following);
  const shown = Object.entries(followed).map(([name, value]) => ({
    name,
    text: name === "from" ? `From ${value}` : value,
  }));
  if (shown.length === 0) return null;
  return (
    <section aria-label="Your filters" className="mx-3 rounded-md border bg-surface px-2 pb-2 text-xs">
      <div className="flex items-center justify-between text-muted">
        Your filters
        <Button look="quiet" icon={X} className="-mr-1.5" aria-label="Clear your filters" onClick={clear} />
      </div>
      <ul className="flex flex-wrap gap-1">
        {shown.map(({ name, text }) => (
          <li key={name} className="rounded bg-accent/10 px-1.5 py-0.5 font-medium [overflow-wrap:anywhere]">
            {text}
          </li>
        ))}
      </ul>
    </section>
  );
}
