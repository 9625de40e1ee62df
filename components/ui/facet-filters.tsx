"use client";

import { uniq } from "es-toolkit";
import type { ReactNode } from "react";
import { useApi } from "@/lib/client/api";
import type { QueryOf } from "@/lib/client/routes";
import type { Facet } from "@/lib/domain/runs/filters";
import { isPresent } from "@/lib/util/collections";
import { type BranchChoice, BranchFilter, type UsualBranches } from "./branch-filter";
import { Select } from "./filters";
import { valueLabel } from "./value-labels";

const LABELS: Record<Facet, string> = {
  model: "Model",
  hardware: "Hardware",
  kind: "Kind",
  concurrency: "Concurrency",
  build: "Build",
  branch: "Branch",
  verdict: "Verdict",
  precision: "Precision",
  framework: "Framework",
  lengths: "ISL/OSL",
};

export function lengthParams(lengths: string | null | undefined): { isl?: string; osl?: string } {
  const [isl, osl] = lengths?.split("/").map((part) => (part === "?" ? undefined : part)) ?? [];
  return { isl, osl };
}

/** No field can have this value, since each is trimmed. */
const UNSET = " unset";

interface FacetFiltersProps<Name extends Facet> {
  names: readonly Name[];
  values: Record<NoInfer<Name>, string | null> & Partial<BranchChoice>;
  onChange(changes: Partial<Record<NoInfer<Name>, string | null>>): void;
  /** Everything that narrows the runs, these filters among it. */
  scope: QueryOf<"/facets">;
  /** Leaves out a filter that has only one value to offer. */
  hideSingle?: boolean;
  /** What the Branch menu's blank choice means on this page. */
  usualBranches?: UsualBranches;
  /** Given where the page can list the runs that have no model or hardware: the keys that it now asks to be unset. */
  without?: string[];
}

/** Menus that offer only values with data under the other filters. */
export function FacetFilters<Name extends Facet>({
  names,
  values,
  onChange,
  scope,
  hideSingle,
  usualBranches = "All",
  without,
}: FacetFiltersProps<Name>): ReactNode {
  const facets = useApi("/facets", { query: scope }).data;
  const useful = (name: Name): boolean => !hideSingle || values[name] !== null || (facets?.[name].length ?? 0) > 1;
  const change = (changes: object): void => onChange(changes);
  function menu(name: Name): ReactNode {
    const isUnset = without?.includes(name) && (name === "model" || name === "hardware");
    const offersUnset = without && (isUnset || facets?.without.includes(name));
    const others = without?.filter((key) => key !== name) ?? [];
    const known = uniq<string | null>([...(facets?.[name] ?? []), values[name]]).filter(isPresent);
    return (
      <Select
        key={name}
        label={LABELS[name]}
        value={values[name] ?? (isUnset ? UNSET : null)}
        options={[
          ...(offersUnset ? [{ value: UNSET, label: `No ${name}` }] : []),
          ...known.map((value) => ({ value, label: valueLabel(name, value) })),
        ]}
        onChange={(value) =>
          change({
            [name]: value === UNSET ? null : value,
            ...(without && { without: (value === UNSET ? [...others, name] : others).join() || null }),
          })
        }
      />
    );
  }
  return names.map((name) =>
    name === "branch" ? (
      <BranchFilter
        key={name}
        value={{ branch: null, ...values }}
        onChange={change}
        scope={scope}
        usual={usualBranches}
      />
    ) : (
      useful(name) && menu(name)
    ),
  );
}
