import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ApiDocsPage } from "@/components/api-docs/api-docs-page";

export const metadata: Metadata = { title: "API reference" };

export default function Page(): ReactNode {
  return <ApiDocsPage />;
}
