"use client";

import type { ReactNode } from "react";
import { Failed } from "@/components/ui/states";

export default function PageError({ error, reset }: { error: Error; reset(): void }): ReactNode {
  return <Failed error={error} retry={reset} />;
}
