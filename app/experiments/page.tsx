import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ExperimentsPage } from "@/components/experiments/experiments-page";

export const metadata: Metadata = { title: "Experiments" };

export default function Page(): ReactNode {
  return <ExperimentsPage />;
}
