import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PlansPage } from "@/components/release/plans-page";

export const metadata: Metadata = { title: "Plans" };

export default function Page(): ReactNode {
  return <PlansPage />;
}
