"use client";

import clsx from "clsx";
import {
  Braces,
  Bug,
  Cpu,
  FlaskConical,
  Gauge,
  LayoutDashboard,
  List,
  type LucideIcon,
  Settings,
  ShipWheel,
  Target,
  TrendingDown,
  Upload,
} from "lucide-react";
import { usePathname, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { withParams } from "@/lib/client/api";

export interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
  /** Filters that follow the reader here. */
  carries?: string[];
  /** Other paths that belong under it. */
  also?: string;
}

const BOTH = ["model", "hardware"];

export const DESTINATIONS: Destination[][] = [
  [
    { href: "/", label: "Overview", icon: LayoutDashboard },
    { href: "/runs", label: "Runs", icon: List, carries: BOTH },
    { href: "/failures", label: "Failures", icon: Bug, carries: BOTH },
    { href: "/trends", label: "Trends", icon: TrendingDown, carries: BOTH, also: "/cases" },
  ],
  [
    { href: "/performance", label: "Performance", icon: Gauge, carries: [...BOTH, "lengths"] },
    { href: "/accuracy", label: "Accuracy", icon: Target, carries: BOTH },
    { href: "/hardware", label: "Hardware", icon: Cpu, carries: ["model", "lengths"] },
  ],
  [
    { href: "/release", label: "Release", icon: ShipWheel, also: "/sign-offs" },
    { href: "/experiments", label: "Experiments", icon: FlaskConical },
  ],
  [
    { href: "/upload", label: "Upload", icon: Upload },
    { href: "/settings", label: "Settings", icon: Settings },
    { href: "/api-docs", label: "API", icon: Braces },
  ],
];

function keepInView(link: HTMLAnchorElement | null): void {
  link?.scrollIntoView({ block: "nearest", inline: "center" });
}

export function Navigation(): ReactNode {
  const [path, filters] = [usePathname(), useSearchParams()];
  const isUnder = (base: string | undefined): boolean => path === base || path.startsWith(`${base}/`);
  return (
    <nav aria-label="Main" className="flex overflow-x-auto px-2 pb-2 lg:flex-1 lg:flex-col lg:gap-4 lg:px-3">
      {DESTINATIONS.map((group) => (
        <div key={group[0]?.href} className="flex gap-px lg:flex-col">
          {group.map(({ href, label, icon: Icon, carries = [], also }) => {
            const current = isUnder(href) || isUnder(also);
            return (
              <Link
                key={href}
                ref={current ? keepInView : undefined}
                href={withParams(href, Object.fromEntries(carries.map((name) => [name, filters.get(name)])))}
                aria-current={current ? "page" : undefined}
                className={clsx(
                  "flex h-8 items-center gap-2 rounded-md px-2 font-medium -outline-offset-2",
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
