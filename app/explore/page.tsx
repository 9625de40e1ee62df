import type { Metadata } from "next";
import type { ReactNode } from "react";
import { readExploreAddress } from "@/components/explore/address";
import { ExplorePage } from "@/components/explore/explore-page";
import { type PageProps, preloadAnswers } from "@/lib/client/preload";
import { apiUrl } from "@/lib/client/urls";

export const metadata: Metadata = { title: "Explore" };

export default async function Page(props: PageProps): Promise<ReactNode> {
  // An empty address first has to find what to open on.
  await preloadAnswers(props, (given) =>
    Object.keys(given).length > 0 ? [apiUrl("/explore", { query: { where: readExploreAddress(given).asked } })] : [],
  );
  return <ExplorePage />;
}
