"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useFollowing } from "@/components/layout/following";
import { Tabs } from "@/components/ui/tabs";

const TABS = [
  { href: "/release", label: "Review" },
  { href: "/release/baselines", label: "Baselines" },
  { href: "/release/plans", label: "Plans" },
  { href: "/release/waivers", label: "Waivers" },
  { href: "/release/sign-offs", label: "Sign-offs" },
];

export function ReleaseTabs(): ReactNode {
  const [path, follow] = [usePathname(), useFollowing()];
  return (
    <Tabs
      label="Release"
      tabs={TABS.map(({ href, label }) => ({ href: follow(href), label, current: href === path }))}
    />
  );
}
