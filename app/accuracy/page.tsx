import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AccuracyPage } from "@/components/accuracy/accuracy-page";

export const metadata: Metadata = { title: "Accuracy" };

export default function Page(): ReactNode {
  return <AccuracyPage />;
}
