import type { Metadata } from "next";
import type { ReactNode } from "react";
import { FailuresPage } from "@/components/failures/failures-page";

export const metadata: Metadata = { title: "Failures" };

export default function Page(): ReactNode {
  return <FailuresPage />;
}
