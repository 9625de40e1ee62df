import type { ReactNode } from "react";
import { type Option, Select } from "@/components/ui/filters";
import type { Workload } from "@/lib/domain/performance/performance";

const lengthsOption = (value: string): Option => ({ value, label: value === "?/?" ? "not set" : value });

export function describeWorkload({ model, lengths }: Workload): string {
  return `${model}${lengths && lengths !== "?/?" ? ` at ${lengths}` : ""}`;
}

export function WorkloadFilters({
  workload,
  onChange,
}: {
  workload: Workload | undefined;
  onChange(changes: { model: string | null; lengths: string | null }): void;
}): ReactNode {
  return (
    <>
      <Select
        label="Model"
        required
        value={workload?.model}
        options={workload?.models}
        onChange={(model) => onChange({ model, lengths: null })}
      />
      <Select
        label="ISL/OSL"
        required
        value={workload?.lengths}
        options={workload?.allLengths.map(lengthsOption)}
        onChange={(lengths) => onChange({ model: workload?.model ?? null, lengths })}
      />
    </>
  );
}
