import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** Next's link would fetch every page that it can see a link to, and with it that page's JavaScript. */
export function Link(props: Omit<ComponentProps<typeof NextLink>, "prefetch">): ReactNode {
  return <NextLink {...props} prefetch={false} />;
}
