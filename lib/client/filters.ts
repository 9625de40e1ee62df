import { parseAsString, useQueryStates } from "nuqs";

export type Filters<Name extends string> = Record<Name, string | null>;
export type SetFilters<Name extends string> = (changes: Partial<Filters<Name>>) => void;

/** A page's filters, kept in its URL. `names` must be a constant. Setting one to null removes it. */
export function useFilters<Name extends string>(names: readonly Name[]): [Filters<Name>, SetFilters<Name>] {
  const [values, set] = useQueryStates(Object.fromEntries(names.map((name) => [name, parseAsString])), {
    history: "push",
  });
  return [values as Filters<Name>, (changes) => void set(changes)];
}

export function cleared<Name extends string>(names: readonly Name[]): Filters<Name> {
  return Object.fromEntries(names.map((name) => [name, null])) as Filters<Name>;
}
