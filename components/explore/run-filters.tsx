"use client";

import type { ReactNode } from "react";
import { AddFilter } from "@/components/runs/add-filter";
import { filterInWords } from "@/components/runs/dimension-words";
import { MENUS, type RunsAddress } from "@/components/runs/runs-address";
import { FacetFilters } from "@/components/ui/facet-filters";
import { LinkedFilter, Select } from "@/components/ui/filters";
import { useFilters } from "@/lib/client/filters";

const OWN_MENUS = ["model", "hardware", "lengths"] as const;

interface RunFiltersProps {
  address: RunsAddress;
  studies: string[];
  onChange(changes: Partial<Record<string, string | null>>): void;
}

/** The filters of Runs, with menus for only the few that a tuning question starts from. */
export function RunFilters({ address: { filters, chips }, studies, onChange }: RunFiltersProps): ReactNode {
  const [state] = useFilters([...MENUS, "from", "to", "q", "study"]);
  const withoutMenu = [...MENUS.filter((name) => !OWN_MENUS.some((own) => own === name)), "from", "to", "q"] as const;
  const others = withoutMenu.flatMap((name) => {
    const value = state[name];
    const label = value && (name === "q" ? `With “${value}”` : filterInWords(name, value));
    return label && !chips.some(({ removal }) => name in removal) ? [{ label, removal: { [name]: null } }] : [];
  });
  return (
    <>
      <Select label="Study" value={state.study} options={studies} onChange={(study) => onChange({ study })} />
      <FacetFilters names={OWN_MENUS} values={state} onChange={onChange} scope={{ where: filters }} hideSingle />
      {[...others, ...chips.filter(({ removal }) => !("study" in removal))].map(({ label, removal }) => (
        <LinkedFilter key={label} label={label} onRemove={() => onChange(removal)} />
      ))}
      <AddFilter filters={filters} onAdd={onChange} />
    </>
  );
}
