import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CasePage } from "@/components/regressions/case-page";

export const metadata: Metadata = { title: "Case" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <CasePage id={(await params).id} />;
}
