import type { ReactNode } from "react";
import { Field } from "@/components/ui/form";
import { useBoard } from "@/lib/client/session";
import type { JudgedRun } from "@/lib/domain/runs/run";

export const LABEL_FIELDS = [
  { name: "model", label: "Model" },
  { name: "hardware", label: "Hardware" },
  { name: "gpus", label: "GPUs", type: "number" },
  { name: "build", label: "Build" },
  { name: "framework", label: "Framework" },
  { name: "precision", label: "Precision" },
  { name: "topology", label: "Topology" },
  { name: "variant", label: "Variant" },
  { name: "isl", label: "ISL", type: "number" },
  { name: "osl", label: "OSL", type: "number" },
  { name: "concurrency", label: "Concurrency", type: "number" },
  { name: "branch", label: "Branch" },
] as const;

export type LabelName = (typeof LABEL_FIELDS)[number]["name"];

interface LabelFieldsProps {
  values?: Pick<JudgedRun, LabelName>;
  placeholderOf?(name: LabelName): string;
}

export function LabelFields({ values, placeholderOf }: LabelFieldsProps): ReactNode {
  const known = useBoard().data?.hardware;
  return LABEL_FIELDS.map((field) => (
    <Field
      key={field.name}
      {...field}
      defaultValue={values?.[field.name]}
      placeholder={placeholderOf?.(field.name)}
      suggestions={field.name === "hardware" ? known : undefined}
    />
  ));
}
