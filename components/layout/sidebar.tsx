"use client";

import clsx from "clsx";
import { Activity, Menu, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { SearchButton } from "@/components/search/search-button";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Account } from "./account";
import { FollowedFilters } from "./following";
import { Navigation } from "./navigation";

/** On a narrow screen it is a bar, with the rest under its Menu button. */
export function Sidebar(): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <aside className="flex shrink-0 flex-col max-lg:border-b lg:sticky lg:top-0 lg:h-dvh lg:w-48 lg:overflow-y-auto lg:border-r print:hidden">
      <div className="flex items-center gap-2 px-4 py-2.5 lg:flex-col lg:items-stretch lg:gap-4 lg:px-3 lg:pt-5 lg:pb-4">
        <Link href="/" className="mr-auto flex items-center gap-2 font-semibold text-sm tracking-tight lg:ml-2">
          <span className="grid size-5 place-items-center rounded-md bg-accent text-on-accent">
            <Activity size={13} strokeWidth={2.6} aria-hidden />
          </span>
          Stressboard
        </Link>
        <SearchButton />
        <Button icon={open ? X : Menu} className="lg:hidden" aria-expanded={open} onClick={() => setOpen(!open)}>
          Menu
        </Button>
      </div>
      <div className={clsx("flex flex-1 flex-col gap-4", !open && "max-lg:hidden")}>
        <Navigation onNavigate={() => setOpen(false)} />
        <FollowedFilters />
        <Account />
      </div>
    </aside>
  );
}
