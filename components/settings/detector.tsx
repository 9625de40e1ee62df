"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Action } from "@/components/ui/dialog";
import { Field } from "@/components/ui/form";
import { send } from "@/lib/client/api";
import type { JudgedApart } from "@/lib/domain/regressions/detector-settings";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { Settings } from "@/lib/domain/settings/settings";
import { formatPercent } from "@/lib/util/display";
import { ListSection, removeColumn } from "./section";

const METRICS = ["output_throughput", "total_throughput", "ttft", "ttft.p99", "tpot", "tpot.p99", "e2e", "e2e.p99"];

export function DetectorSection({ settings: { detector } }: { settings: Settings }): ReactNode {
  const add = (
    <Action
      label="Set a least change"
      icon={Plus}
      needs="admin"
      submit="Judge the runs again"
      onSubmit={({ metric = "", change }) =>
        send("PUT", "/settings/least-changes/{metric}", { path: { metric }, body: { change: Number(change) / 100 } })
      }
    >
      <Field
        label="Metric"
        name="metric"
        options={METRICS.map((value) => ({ value, label: metricInfo(value).label }))}
      />
      <Field label="Least change, in percent" name="change" type="number" required placeholder="5" />
    </Action>
  );
  return (
    <>
      <ListSection<[string, number]>
        title="The least change that matters"
        note="A smaller loss is never a regression, however quiet the case. A change also holds for the runs already posted."
        actions={add}
        empty="None is set. Each case's limit follows from its own noise."
        rows={Object.entries(detector.leastChanges)}
        keyOf={([metric]) => metric}
        columns={[
          { header: "Metric", cell: ([metric]) => metricInfo(metric).label },
          { header: "Least change", wide: true, cell: ([, change]) => formatPercent(change) },
          removeColumn(
            ([metric]) => send("DELETE", "/settings/least-changes/{metric}", { path: { metric } }),
            ([metric]) => `Let the least change in ${metricInfo(metric).label} follow from the noise again?`,
          ),
        ]}
      />
      <ListSection<JudgedApart>
        title="Judged apart"
        note="Runs that differ in one of these facts are never held against one another."
        empty="Nothing. A case's page offers this when a recorded fact, such as the node, explains two levels in its history."
        rows={detector.judgedApart}
        keyOf={(rule) => JSON.stringify(rule)}
        columns={[
          { header: "Model", cell: ({ model }) => model },
          { header: "Hardware", cell: ({ hardware }) => hardware ?? "Any" },
          { header: "By", wide: true, cell: ({ fact }) => fact },
          removeColumn(
            (rule) => send("PUT", "/settings/judged-apart", { body: { ...rule, apart: false } }),
            ({ model, fact }) => `Judge the runs of ${model} together again, whatever their ${fact}?`,
          ),
        ]}
      />
    </>
  );
}
