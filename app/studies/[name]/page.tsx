import type { Metadata } from "next";
import type { ReactNode } from "react";
import { StudyPage } from "@/components/studies/study-page";

export const metadata: Metadata = { title: "Study" };

export default async function Page({ params }: { params: Promise<{ name: string }> }): Promise<ReactNode> {
  // Next gives a page its parameters still encoded.
  return <StudyPage name={decodeURIComponent((await params).name)} />;
}
