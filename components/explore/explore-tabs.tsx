"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Tabs } from "@/components/ui/tabs";

const TABS = [
  { href: "/explore", label: "Chart" },
  { href: "/experiments", label: "Experiments and studies" },
  { href: "/explore/views", label: "Saved views" },
];

export function ExploreTabs(): ReactNode {
  const path = usePathname().replace(/^\/studies\/.*/, "/experiments");
  return <Tabs label="Explore" tabs={TABS.map((tab) => ({ ...tab, current: tab.href === path }))} />;
}
