"use client";

import { maxBy, sumBy, uniq } from "es-toolkit";
import { List } from "lucide-react";
import type { ReactNode } from "react";
import { formatValue } from "@/components/runs/dimension-words";
import { buttonClass } from "@/components/ui/button";
import { Cautions } from "@/components/ui/cautions";
import { FilterBar, Segmented, Select } from "@/components/ui/filters";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { Answer, Badge, VERDICT_LOOKS, VerdictBadge } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { useApi } from "@/lib/client/api";
import { type Filters, type SetFilters, useFilters } from "@/lib/client/filters";
import { runLink, runsLink } from "@/lib/client/links";
import { usePinned } from "@/lib/client/pinned";
import { dimensionOf } from "@/lib/domain/runs/dimensions";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { Study, StudyWorkload } from "@/lib/domain/studies/study";
import { plural } from "@/lib/util/display";
import { bestInWords } from "./headline";
import { StudyCharts } from "./study-charts";
import { withLooks } from "./study-series";
import { StudyTable } from "./study-table";

const STATE = ["workload", "x", "metric", "stat"] as const;
type Name = (typeof STATE)[number];

const NO_LENGTHS = "Lengths not known";

const LEFT_OUT: Column<Study["leftOut"][number]>[] = [
  {
    header: "Run",
    cell: ({ id, source }) => (
      <Link className="link block max-w-md truncate" title={source ?? id} href={runLink(id)}>
        {source ?? id}
      </Link>
    ),
  },
  {
    header: "Verdict",
    bare: true,
    cell: ({ verdict, excluded }) =>
      excluded ? <Badge tone="neutral">Excluded</Badge> : <VerdictBadge verdict={verdict} />,
  },
  { header: "Reason", wide: true, cell: ({ excluded, cutDown, summary }) => excluded ?? cutDown ?? summary },
];

const configurationsIn = ({ curves }: StudyWorkload): number => sumBy(curves, ({ points }) => points.length);

function chosenWorkload({ workloads }: Study, label: string | null): StudyWorkload | undefined {
  return workloads.find((each) => (each.label || NO_LENGTHS) === label) ?? maxBy(workloads, configurationsIn);
}

function sharedInWords({ shared }: Study): string[] {
  const named = ["model", "hardware", "framework", "precision", "topology", "loadTool"].flatMap(
    (key) => shared[key] ?? [],
  );
  const counted = ["gpus", "isl", "osl", "concurrency", "requestRate"].flatMap((key) => {
    const dimension = dimensionOf(key);
    return dimension && key in shared ? `${dimension.label} ${formatValue(dimension, shared[key])}` : [];
  });
  return [...named.map(String), ...counted];
}

function StudyView({ study, state, set }: { study: Study; state: Filters<Name>; set: SetFilters<Name> }): ReactNode {
  const { name, x, workloads, broken, leftOut } = study;
  const workload = chosenWorkload(study, state.workload);
  const labels = uniq(workloads.flatMap(({ curves }) => curves.map(({ label }) => label)));
  const curves = withLooks(workload?.curves ?? [], labels);
  const best = workload && bestInWords(study, workload);
  const atWorkload = workloads.length > 1 && workload?.label ? `At ${workload.label.replace("About", "about")}, ` : "";
  const finding = best && atWorkload + (atWorkload ? best.replace(/^The /, "the ") : best);
  const worst = leftOut.some(({ verdict, excluded }) => verdict === "fail" && !excluded) ? "fail" : "invalid";
  const size = `${plural(study.runs, "run")} of ${plural(sumBy(workloads, configurationsIn), "configuration")}`;
  const options = (keys: string[], labelOf: (key: string) => string | undefined) =>
    keys.map((value) => ({ value, label: labelOf(value) ?? value }));
  return (
    <>
      <PageHeader
        title={
          <>
            <Link className="link" href="/experiments">
              Studies
            </Link>{" "}
            / {name}
          </>
        }
        answer={
          broken > 0 ? (
            <Answer
              look={{
                ...VERDICT_LOOKS[worst],
                label: `${plural(broken, "run")} failed or ${broken > 1 ? "are" : "is"} invalid`,
              }}
            >
              {finding ?? "No run has numbers to compare"}
            </Answer>
          ) : (
            (finding ?? "No run has numbers to compare")
          )
        }
        detail={[size, ...sharedInWords(study)].join(" · ")}
        actions={
          <Link className={buttonClass()} href={runsLink({ study: name })}>
            <List size={14} aria-hidden />
            All its runs
          </Link>
        }
      />
      <FilterBar hidden={!workload}>
        {workloads.length > 1 && (
          <Select
            label="Workload"
            required
            value={workload?.label || NO_LENGTHS}
            options={workloads.map(({ label }) => label || NO_LENGTHS)}
            onChange={(label) => set({ workload: label })}
          />
        )}
        <Select
          label="Metric"
          required
          value={study.metric}
          options={options(study.metricChoices, (key) => metricInfo(key).label)}
          onChange={(metric) => set({ metric })}
        />
        <Select
          label="Against"
          required
          value={x}
          options={options(study.xChoices, (key) => dimensionOf(key)?.label)}
          onChange={(key) => set({ x: key })}
        />
        {study.stat && study.statChoices.length > 1 && (
          <div className="xl:ml-auto">
            <Segmented
              label="Latency statistic"
              value={study.stat}
              options={study.statChoices}
              onChange={(stat) => set({ stat })}
            />
          </div>
        )}
      </FilterBar>
      <Cautions notes={study.cautions} />
      {x && (
        <StudyCharts
          study={study}
          axis={x}
          curves={curves}
          subject={[name, workload?.label].filter(Boolean).join(", ")}
        />
      )}
      {workload && <StudyTable study={study} title={x ? "Configurations" : "Ranking"} curves={curves} />}
      {leftOut.length > 0 && (
        <Card flush title="Left out" note="These are in no median or chart.">
          <Table label="Runs left out" columns={LEFT_OUT} rows={leftOut} keyOf={({ id }) => id} />
        </Card>
      )}
    </>
  );
}

export function StudyPage({ name }: { name: string }): ReactNode {
  const [state, set] = useFilters(STATE);
  const { workload, ...query } = state;
  const study = useApi("/studies/{name}", { path: { name }, query });
  const shown = !study.isPlaceholderData && study.data;
  usePinned(
    shown && { workload: chosenWorkload(shown, workload)?.label, x: shown.x, metric: shown.metric, stat: shown.stat },
  );
  return (
    <Loaded query={study} height={560}>
      {(loaded) => <StudyView study={loaded} state={state} set={set} />}
    </Loaded>
  );
}
