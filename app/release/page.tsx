import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ReviewPage } from "@/components/release/review-page";

export const metadata: Metadata = { title: "Release review" };

export default function Page(): ReactNode {
  return <ReviewPage />;
}
