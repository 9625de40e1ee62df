/** What a page chose for the reader goes into its address, so that a link shows the same after the next post. */
import { useSearchParams } from "next/navigation";
import { useEffect } from "react";
import { isLeaving, pinnedDefaults } from "./address";
import { changeFilters } from "./filters";
import type { Params } from "./urls";

/** Adds whatever of `shown` the address lacks. Give nothing while the answer on screen is an earlier address's. */
export function usePinned(shown: Params | false | undefined): void {
  const drawn = useSearchParams();
  useEffect(() => {
    if (!shown || isLeaving() || String(drawn) !== String(new URLSearchParams(location.search))) return;
    const missing = Object.entries(shown).flatMap(([name, value]) =>
      value && !drawn.get(name) ? [[name, String(value)] as const] : [],
    );
    changeFilters(Object.fromEntries(missing), "replaceState");
    for (const [name, value] of missing) pinnedDefaults.set(name, value);
  });
}
