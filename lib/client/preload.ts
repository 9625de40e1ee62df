import { headers } from "next/headers";
import { preload } from "react-dom";

export interface PageProps {
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

/**
 * Has the browser ask for a page's slow answers while its scripts load. Each address must be exactly what the page will
 * fetch. A page that is reached by a link has its scripts already, and may have the answers too.
 */
export async function preloadAnswers(
  { searchParams }: PageProps,
  urlsFor: (given: Partial<Record<string, string>>) => string[],
): Promise<void> {
  if (!(await headers()).get("accept")?.includes("text/html")) return;
  const given = Object.entries(await searchParams).map(([name, value]) => [name, [value].flat().at(-1)]);
  for (const url of urlsFor(Object.fromEntries(given))) preload(url, { as: "fetch", crossOrigin: "anonymous" });
}
