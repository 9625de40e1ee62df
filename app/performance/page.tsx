import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PerformancePage } from "@/components/performance/performance-page";

export const metadata: Metadata = { title: "Performance" };

export default function Page(): ReactNode {
  return <PerformancePage />;
}
