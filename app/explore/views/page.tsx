import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SavedViewsPage } from "@/components/explore/saved-views-page";

export const metadata: Metadata = { title: "Saved views" };

export default function Page(): ReactNode {
  return <SavedViewsPage />;
}
