"use client";

import type { ReactNode } from "react";
import { LimitFields } from "@/components/ingest/limit-fields";
import { asNumber, Field, type Values } from "@/components/ui/form";
import { type GateRule, RULE_SCOPES } from "@/lib/domain/gates/gate-rule";
import { limitsOf } from "@/lib/domain/gates/metric-limits";
import { METRIC_FAMILIES, metricInfo } from "@/lib/domain/runs/metrics";
import { DASH, formatCount, formatPercent } from "@/lib/util/display";

export const RULE_NUMBERS = [
  { name: "fullRequests", label: "Full requests", placeholder: "60000", format: formatCount },
  { name: "fullSamples", label: "Full eval samples", placeholder: "1319", format: formatCount },
  {
    name: "accuracyThreshold",
    label: "Accuracy threshold",
    placeholder: "0.42",
    format: (value?: number): string => value?.toString() ?? DASH,
  },
  { name: "maxErrorRate", label: "Max error rate", placeholder: "0.05", format: formatPercent },
  { name: "minAccounted", label: "Min accounted", placeholder: "1", format: formatPercent },
  { name: "maxAccuracyDrop", label: "Max accuracy drop", placeholder: "0.05", format: formatPercent },
] as const;

const METRICS = Object.entries(METRIC_FAMILIES).flatMap(([family, { distribution }]) =>
  distribution ? ["mean", "p50", "p90", "p99"].map((stat) => `${family}.${stat}`) : [family],
);

/** The form's values under the API's names. What is left blank is absent. */
export function ruleFrom(values: Values): Record<string, string | number | undefined> {
  const isText = (name: string): boolean => [...RULE_SCOPES, "accuracyMetric"].includes(name);
  return Object.fromEntries(Object.entries(values).map(([name, text]) => [name, isText(name) ? text : asNumber(text)]));
}

export function RuleFields({ rule }: { rule?: GateRule }): ReactNode {
  return (
    <>
      <p className="text-muted">
        Leave a scope blank to match everything. Rates and scores are fractions: 0.05 for 5%.
        {rule && " Clear a limit to remove it."}
      </p>
      <div className="grid grid-cols-2 items-end gap-3 sm:grid-cols-3">
        <Field label="Model" name="model" defaultValue={rule?.model} />
        <Field label="Hardware" name="hardware" defaultValue={rule?.hardware} />
        <Field label="Part of a test id" name="test" defaultValue={rule?.test} />
        {RULE_NUMBERS.map(({ name, label, placeholder }) => (
          <Field
            key={name}
            name={name}
            label={label}
            placeholder={rule ? undefined : placeholder}
            type="number"
            defaultValue={rule?.[name]}
          />
        ))}
        <Field
          label="Score to gate"
          name="accuracyMetric"
          placeholder="task/filter/metric"
          defaultValue={rule?.accuracyMetric}
        />
        {limitsOf(rule ?? {}).map(({ side, metric, limit }) => {
          const { label, unit } = metricInfo(metric);
          const name = `${side}.${metric}`;
          const words = `${label}, ${side}${unit && ` (${unit})`}`;
          return <Field key={name} name={name} label={words} type="number" defaultValue={limit} />;
        })}
      </div>
      <LimitFields metrics={METRICS} />
    </>
  );
}
