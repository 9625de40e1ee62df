import { useState } from "react";
import { pinnedDefaults } from "./address";
import type { Params } from "./urls";

/**
 * The address's `query`, less what the page has only pinned. That is what the answer on screen chose, and asking again
 * for it would read every run twice.
 */
export function useUnpinned<Query extends Params>(
  query: Query,
  pinnable: readonly string[] = Object.keys(query),
): Query {
  const [asked, setAsked] = useState(query);
  const isSame = (key: string): boolean =>
    (asked[key] ?? null) === (query[key] ?? null) ||
    (!asked[key] && pinnable.includes(key) && pinnedDefaults.get(key) === query[key]);
  if (!Object.keys({ ...asked, ...query }).every(isSame)) setAsked(query);
  return asked;
}
