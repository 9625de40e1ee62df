"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Action } from "@/components/ui/dialog";
import type { Values } from "@/components/ui/form";
import { Notice } from "@/components/ui/status";
import type { Column } from "@/components/ui/table";
import { send } from "@/lib/client/api";
import { flattenRule, type GateRule, type SavedGateRule } from "@/lib/domain/gates/gate-rule";
import { limitsOf, type MetricLimit } from "@/lib/domain/gates/metric-limits";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { Settings } from "@/lib/domain/settings/settings";
import { formatLimit } from "@/lib/util/display";
import { RULE_NUMBERS, RuleFields, ruleFrom } from "./rule-fields";
import { ListSection, RemoveAction } from "./section";

const scopeBeforeTest = ({ model, hardware, test }: GateRule): string =>
  [model, hardware && `on ${hardware}`, test && "tests with "].filter(Boolean).join(" ") || "Every run";
const scopeOf = (rule: GateRule): string => scopeBeforeTest(rule) + (rule.test ? `“${rule.test}”` : "");

function limitInWords({ side, metric, limit }: MetricLimit): string {
  const { label, unit } = metricInfo(metric);
  return `${label} ${side === "max" ? "≤" : "≥"} ${formatLimit(limit)} ${unit}`.trim();
}

/** Only what was changed is sent, so that two people can edit one rule. */
function changesTo({ id: _id, ...rule }: GateRule, values: Values): Record<string, unknown> {
  const before = flattenRule(rule);
  const after = { ...Object.fromEntries(Object.keys(before).map((name) => [name, null])), ...ruleFrom(values) };
  return Object.fromEntries(Object.entries(after).filter(([name, value]) => value !== before[name]));
}

async function edit(rule: GateRule, values: Values): Promise<SavedGateRule[]> {
  const changes = changesTo(rule, values);
  return Object.keys(changes).length > 0
    ? [await send("PATCH", "/settings/gate-rules/{id}", { path: { id: rule.id }, body: changes })]
    : [];
}

const COLUMNS: Column<GateRule>[] = [
  {
    header: "Applies to",
    wide: true,
    cell: (rule) => (
      <>
        {/* A part of an id often begins with a hyphen, after which a line would break. */}
        {scopeBeforeTest(rule)}
        {rule.test && <span className="inline-block">“{rule.test}”</span>}
        {[...limitsOf(rule).map(limitInWords), ...(rule.accuracyMetric ? [`Gates ${rule.accuracyMetric}`] : [])].map(
          (line) => (
            <div key={line} className="text-muted text-xs">
              {line}
            </div>
          ),
        )}
      </>
    ),
  },
  ...RULE_NUMBERS.map(
    ({ name, label, format }): Column<GateRule> => ({
      header: label,
      numeric: true,
      cell: (rule) => format(rule[name]),
    }),
  ),
];

export function GateRulesSection({ settings }: { settings: Settings }): ReactNode {
  const [warnings, setWarnings] = useState<string[]>([]);
  const onDone = (saved: SavedGateRule[]): void => setWarnings(saved.flatMap((rule) => rule.warnings));
  const actions = (
    <>
      <Action
        label="Use the TensorRT-LLM preset"
        needs="admin"
        submit="Add nine rules"
        onSubmit={() => send("POST", "/settings/gate-presets/tensorrt-llm")}
        onDone={onDone}
      >
        <p className="text-muted">
          The request counts and GSM8K floors of the nine disaggregated stress tests, with their 5% error limit. A value
          that you have already set for one of them stays.
        </p>
      </Action>
      <Action
        label="Add a rule"
        icon={Plus}
        needs="admin"
        wide
        submit="Add"
        onSubmit={(values) => send("POST", "/settings/gate-rules", { body: ruleFrom(values) })}
        onDone={onDone}
      >
        <RuleFields />
      </Action>
    </>
  );
  const buttons: Column<GateRule> = {
    header: "Actions",
    hideHeader: true,
    cell: (rule) => (
      <span className="-my-1 flex justify-end gap-1">
        <Action
          label="Edit"
          title={`Edit the rule for ${scopeOf(rule)}`}
          look="quiet"
          needs="admin"
          wide
          submit="Save"
          onSubmit={(values) => edit(rule, values)}
          onDone={onDone}
        >
          <RuleFields rule={rule} />
        </Action>
        <RemoveAction
          remove={() => send("DELETE", "/settings/gate-rules/{id}", { path: { id: rule.id } })}
          question={`Remove the rule for ${scopeOf(rule)}?`}
        />
      </span>
    ),
  };
  return (
    <>
      {warnings.length > 0 && (
        <div role="status">
          <Notice tone="warn">
            {warnings.map((warning) => (
              <p key={warning}>{warning}</p>
            ))}
          </Notice>
        </div>
      )}
      <ListSection
        title="Gate limits and full sizes"
        note="For posts that give none. Each limit comes from the most specific rule that has it, and a run under half its full size counts as shortened. A change holds for later posts only."
        actions={actions}
        empty="No rules: only the default limits and each post's own apply."
        rows={settings.gateRules}
        keyOf={({ id }) => id}
        columns={[...COLUMNS, buttons]}
      />
    </>
  );
}
