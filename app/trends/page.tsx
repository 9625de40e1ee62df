import type { Metadata } from "next";
import type { ReactNode } from "react";
import { TrendsPage } from "@/components/regressions/trends-page";

export const metadata: Metadata = { title: "Trends" };

export default function Page(): ReactNode {
  return <TrendsPage />;
}
