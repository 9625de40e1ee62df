"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Action } from "@/components/ui/dialog";
import { asNumber, Field, type Values } from "@/components/ui/form";
import type { Column } from "@/components/ui/table";
import { send } from "@/lib/client/api";
import { DASH, formatCount, formatPercent } from "@/lib/domain/display";
import type { GateRule } from "@/lib/domain/gate-rule";
import type { Settings } from "@/lib/domain/settings";
import { ListSection, removeColumn } from "./section";

const NUMBERS = [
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

const scopeOf = ({ model, hardware, test }: GateRule): string =>
  [model, hardware && `on ${hardware}`, test && `tests with “${test}”`].filter(Boolean).join(" ") || "Every run";

const COLUMNS: Column<GateRule>[] = [
  {
    header: "Applies to",
    wide: true,
    cell: (rule) => (
      <>
        {scopeOf(rule)}
        {rule.accuracyMetric && <div className="text-muted text-xs">Gates {rule.accuracyMetric}</div>}
      </>
    ),
  },
  ...NUMBERS.map(
    ({ name, label, format }): Column<GateRule> => ({
      header: label,
      numeric: true,
      cell: (rule) => format(rule[name]),
    }),
  ),
  removeColumn(
    ({ id }) => `/settings/gate-rules/${id}`,
    (rule) => `Remove the rule for ${scopeOf(rule)}?`,
  ),
];

export function GateRulesSection({ settings }: { settings: Settings }): ReactNode {
  const add = (values: Values): Promise<unknown> =>
    send("POST", "/settings/gate-rules", {
      ...values,
      ...Object.fromEntries(NUMBERS.map(({ name }) => [name, asNumber(values[name])])),
    });
  const actions = (
    <>
      <Action
        label="Use the TensorRT-LLM preset"
        needs="admin"
        submit="Add nine rules"
        onSubmit={() => send("POST", "/settings/gate-presets/tensorrt-llm")}
      >
        <p className="text-muted">
          The request counts and GSM8K floors of the nine disaggregated stress tests, with their 5% error limit.
        </p>
      </Action>
      <Action label="Add a rule" icon={Plus} needs="admin" wide submit="Add" onSubmit={add}>
        <p className="text-muted">
          Leave a scope blank to match everything. Rates and scores are fractions: 0.05 for 5%.
        </p>
        <div className="grid grid-cols-2 gap-3 sm:grid-cols-3">
          <Field label="Model" name="model" />
          <Field label="Hardware" name="hardware" />
          <Field label="Part of a test id" name="test" />
          {NUMBERS.map(({ name, label, placeholder }) => (
            <Field key={name} name={name} label={label} placeholder={placeholder} type="number" />
          ))}
          <Field label="Score to gate" name="accuracyMetric" placeholder="task/filter/metric" />
        </div>
      </Action>
    </>
  );
  return (
    <ListSection
      title="Gate limits and full sizes"
      note="For posts that give none. The most specific rule wins, and a run under half its full size is cut-down. Past runs keep their limits."
      actions={actions}
      empty="No rules: only the default limits and each post's own apply."
      rows={settings.gateRules}
      keyOf={({ id }) => id}
      columns={COLUMNS}
    />
  );
}
