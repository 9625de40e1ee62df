import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SignOffsPage } from "@/components/release/sign-offs-page";

export const metadata: Metadata = { title: "Sign-offs" };

export default function Page(): ReactNode {
  return <SignOffsPage />;
}
