import type { Metadata } from "next";
import type { ReactNode } from "react";
import { WaiversPage } from "@/components/release/waivers-page";

export const metadata: Metadata = { title: "Waivers" };

export default function Page(): ReactNode {
  return <WaiversPage />;
}
