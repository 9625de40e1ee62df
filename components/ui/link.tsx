"use client";

import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { noteDeparture } from "@/lib/client/address";

/** Next's link would fetch every page that it can see a link to, and with it that page's JavaScript. */
export function Link(
  props: Omit<ComponentProps<typeof NextLink>, "prefetch" | "onNavigate"> & { href: string },
): ReactNode {
  return <NextLink {...props} prefetch={false} onNavigate={() => noteDeparture(props.href)} />;
}
