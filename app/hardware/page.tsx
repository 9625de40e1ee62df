import type { Metadata } from "next";
import type { ReactNode } from "react";
import { HardwarePage } from "@/components/hardware/hardware-page";

export const metadata: Metadata = { title: "Hardware" };

export default function Page(): ReactNode {
  return <HardwarePage />;
}
