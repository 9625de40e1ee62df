import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SignOffPage } from "@/components/release/sign-off-page";

export const metadata: Metadata = { title: "Sign-off" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <SignOffPage id={(await params).id} />;
}
