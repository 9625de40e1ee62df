/** Writing the address from a page, around two habits of Next's router. */
import { usePathname, useSearchParams } from "next/navigation";
import { useLayoutEffect } from "react";

export type HistoryWrite = "pushState" | "replaceState";

let destination: string | null = null;

/** The parameters that the page put into its own address, and that the reader has not set since. */
export const pinnedDefaults = new Map<string, string>();

export function noteDeparture(href: string): void {
  destination = new URL(href, location.href).pathname;
}

/** A write cancels a move to another page that has not arrived yet, so one that the reader did not ask for must check. */
export function isLeaving(): boolean {
  return destination !== null && destination !== location.pathname;
}

export function writeAddress(address: string, how: HistoryWrite): void {
  destination = null;
  history[how]({ written: address }, "", address + location.hash);
}

/** The router puts back each address as it finishes drawing it, even one since replaced. Call this once, at the root. */
export function useLatestAddress(): void {
  const [path, query] = [usePathname(), useSearchParams()];
  useLayoutEffect(() => {
    destination = null;
  }, [path]);
  useLayoutEffect(() => {
    const written: unknown = history.state?.written;
    // Given its own state back, the router takes no notice of the write.
    if (typeof written === "string" && written !== location.pathname + location.search)
      history.replaceState(history.state, "", written + location.hash);
  }, [path, query]);
}
