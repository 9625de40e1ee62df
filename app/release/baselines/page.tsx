import type { Metadata } from "next";
import type { ReactNode } from "react";
import { BaselinesPage } from "@/components/release/baselines-page";

export const metadata: Metadata = { title: "Baselines" };

export default function Page(): ReactNode {
  return <BaselinesPage />;
}
