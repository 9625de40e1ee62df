import { useSearchParams } from "next/navigation";
import { type HistoryWrite, pinnedDefaults, writeAddress } from "./address";
import { withParams } from "./urls";

export type Filters<Name extends string> = Record<Name, string | null>;
export type SetFilters<Name extends string> = (changes: Partial<Filters<Name>>) => void;

/**
 * Null removes a filter. The address changes at once and the page follows it, so a reload or a copied link never lags
 * behind what is shown, and two quick changes never undo each other.
 */
export function changeFilters(changes: Partial<Filters<string>>, how: HistoryWrite = "pushState"): void {
  const now = Object.fromEntries(new URLSearchParams(location.search));
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  for (const [name] of given) pinnedDefaults.delete(name);
  const address = withParams(location.pathname, { ...now, ...Object.fromEntries(given) });
  if (address !== withParams(location.pathname, now)) writeAddress(address, how);
}

/** A page's filters, kept in its URL. */
export function useFilters<Name extends string>(names: readonly Name[]): [Filters<Name>, SetFilters<Name>] {
  const query = useSearchParams();
  return [Object.fromEntries(names.map((name) => [name, query.get(name) || null])) as Filters<Name>, changeFilters];
}

export function cleared<Name extends string>(names: readonly Name[]): Filters<Name> {
  return Object.fromEntries(names.map((name) => [name, null])) as Filters<Name>;
}
