import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ExperimentPage } from "@/components/experiments/experiment-page";

export const metadata: Metadata = { title: "Experiment" };

export default async function Page({ params }: { params: Promise<{ name: string }> }): Promise<ReactNode> {
  // Next gives a page its parameters still encoded.
  return <ExperimentPage name={decodeURIComponent((await params).name)} />;
}
