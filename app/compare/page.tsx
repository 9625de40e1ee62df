import type { Metadata } from "next";
import type { ReactNode } from "react";
import { chartsQuery, comparedIds, comparisonQuery } from "@/components/run-comparison/address";
import { ComparePage } from "@/components/run-comparison/compare-page";
import { type PageProps, preloadAnswers } from "@/lib/client/preload";
import { apiUrl } from "@/lib/client/urls";
import { LEAST_COMPARED } from "@/lib/domain/run-comparison/address";

export const metadata: Metadata = { title: "Compare" };

export default async function Page(props: PageProps): Promise<ReactNode> {
  await preloadAnswers(props, ({ runs, reference }) => {
    const ids = comparedIds(runs);
    if (ids.length < LEAST_COMPARED) return [];
    return [
      apiUrl("/run-comparison", { query: comparisonQuery(ids, reference) }),
      apiUrl("/run-comparison/charts", { query: chartsQuery(ids) }),
    ];
  });
  return <ComparePage />;
}
