import type { Metadata } from "next";
import type { ReactNode } from "react";
import { LivePage } from "@/components/live/live-page";

export const metadata: Metadata = { title: "Live run" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <LivePage id={(await params).id} />;
}
