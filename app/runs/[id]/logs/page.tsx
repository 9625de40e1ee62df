import type { Metadata } from "next";
import type { ReactNode } from "react";
import { LogPage } from "@/components/logs/log-page";

export const metadata: Metadata = { title: "Logs" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <LogPage id={(await params).id} />;
}
