"use client";

import { uniq } from "es-toolkit";
import type { ReactNode } from "react";
import { useApi } from "@/lib/client/api";
import type { QueryOf } from "@/lib/client/routes";
import type { Facet } from "@/lib/domain/runs/filters";
import { isPresent } from "@/lib/util/collections";
import { capitalised } from "@/lib/util/text";
import { type Option, Select } from "./filters";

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

export const kindLabel = (kind: string): string => (kind === "perf" ? "Performance" : capitalised(kind));

function optionOf(name: Facet, value: string): Option {
  if (name !== "kind" && name !== "verdict") return value;
  return {
    value,
    label: value
      .split(",")
      .map(name === "kind" ? kindLabel : capitalised)
      .join(" or "),
  };
}

export function lengthParams(lengths: string | null | undefined): { isl?: string; osl?: string } {
  const [isl, osl] = lengths?.split("/").map((part) => (part === "?" ? undefined : part)) ?? [];
  return { isl, osl };
}

interface FacetFiltersProps<Name extends Facet> {
  names: readonly Name[];
  values: Record<Name, string | null>;
  onChange(changes: Partial<Record<Name, string | null>>): void;
  /** Everything that narrows the runs, these filters among it. */
  scope: QueryOf<"/facets">;
  /** Leaves out a filter that has only one value to offer. */
  hideSingle?: boolean;
}

/** Menus that offer only values with data under the other filters. */
export function FacetFilters<Name extends Facet>({
  names,
  values,
  onChange,
  scope,
  hideSingle,
}: FacetFiltersProps<Name>): ReactNode {
  const facets = useApi("/facets", { query: scope }).data;
  const useful = (name: Name): boolean => !hideSingle || values[name] !== null || (facets?.[name].length ?? 0) > 1;
  return names.filter(useful).map((name) => (
    <Select
      key={name}
      label={LABELS[name]}
      value={values[name]}
      options={uniq<string | null>([...(facets?.[name] ?? []), values[name]])
        .filter(isPresent)
        .map((value) => optionOf(name, value))}
      onChange={(value) => onChange({ [name]: value } as Partial<Record<Name, string | null>>)}
    />
  ));
}
