"use client";

import { maxBy, sumBy, uniq } from "es-toolkit";
import { List, ScatterChart } from "lucide-react";
import type { ReactNode } from "react";
import { exploreLink } from "@/components/explore/address";
import { ExploreTabs } from "@/components/explore/explore-tabs";
import { LeftOut } from "@/components/explore/left-out";
import { buttonClass } from "@/components/ui/button";
import { Cautions } from "@/components/ui/cautions";
import { FilterBar, Segmented, Select } from "@/components/ui/filters";
import { Folded } from "@/components/ui/folded";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { Answer, VERDICT_LOOKS } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { useApi } from "@/lib/client/api";
import { type Filters, type SetFilters, useFilters } from "@/lib/client/filters";
import { runsLink } from "@/lib/client/links";
import { usePinned } from "@/lib/client/pinned";
import { useUnpinned } from "@/lib/client/unpinned";
import { dimensionOf, type Value } from "@/lib/domain/runs/dimensions";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { Study, StudyWorkload } from "@/lib/domain/studies/study";
import { DASH, formatCount, plural } from "@/lib/util/display";
import { StudyCharts } from "./study-charts";
import { withLooks } from "./study-series";
import { StudyTable } from "./study-table";

const STATE = ["workload", "x", "metric", "stat"] as const;
type Name = (typeof STATE)[number];

const NO_LENGTHS = "Lengths not known";

const nameOf = ({ label }: StudyWorkload): string => label || NO_LENGTHS;
const configurationsIn = ({ curves }: StudyWorkload): number => sumBy(curves, ({ points }) => points.length);

function chosenWorkload({ workloads }: Study, label: string | null): StudyWorkload | undefined {
  return workloads.find((each) => nameOf(each) === label) ?? maxBy(workloads, configurationsIn);
}

/** What every run on the page has in common, the study's and then the workload's. */
function sharedInWords({ shared }: Study, workload: StudyWorkload | undefined): string[] {
  const points = workload?.curves.flatMap((curve) => curve.points) ?? [];
  const commonValue = (key: string): Value => {
    const [own = null, ...others] = uniq(points.map(({ values }) => values[key]));
    return shared[key] ?? (others.length > 0 ? null : own);
  };
  const [gpus, concurrency, rate] = ["gpus", "concurrency", "requestRate"].map(commonValue);
  const lengths = workload?.label.replace(/^About/, "about").replace(/[\d?]\/[\d?]+$/, "$& tokens in/out");
  return [
    ...["model", "hardware", "framework", "precision", "topology"].map(commonValue),
    gpus && plural(Number(gpus), "GPU"),
    lengths,
    concurrency && `concurrency ${concurrency}`,
    rate && `${rate} requests/s`,
  ].flatMap((each) => (each ? String(each) : []));
}

function Workloads({
  study,
  shown,
  onChoose,
}: {
  study: Study;
  shown?: StudyWorkload;
  onChoose(label: string): void;
}): ReactNode {
  const columns: Column<StudyWorkload>[] = [
    {
      header: "Workload",
      bare: true,
      cell: (each) =>
        each === shown ? (
          <b className="font-semibold">{nameOf(each)}</b>
        ) : (
          <button type="button" className="link" onClick={() => onChoose(nameOf(each))}>
            {nameOf(each)}
          </button>
        ),
    },
    { header: "Finding", wide: true, cell: ({ summary }) => summary ?? DASH },
    { header: "Configurations", numeric: true, cell: (each) => formatCount(configurationsIn(each)) },
  ];
  return (
    <Card flush title="Every workload" note="Runs with other lengths or tasks are charted apart.">
      <Folded items={study.workloads} first={20}>
        {(rows) => <Table label="Workloads" columns={columns} rows={rows} keyOf={nameOf} />}
      </Folded>
    </Card>
  );
}

function Headline({ study: { broken, leftOut }, workload }: { study: Study; workload?: StudyWorkload }): ReactNode {
  const finding = workload?.summary ?? "No run has numbers to compare";
  if (broken === 0) return finding;
  const verdicts = uniq(leftOut.flatMap(({ verdict, excluded }) => (excluded ? [] : verdict)));
  const [failed, invalid] = [verdicts.includes("fail"), verdicts.includes("invalid")];
  const words = [failed && "failed", (invalid || !failed) && (broken > 1 ? "are invalid" : "is invalid")];
  const label = `${plural(broken, "run")} ${words.filter(Boolean).join(" or ")}`;
  return <Answer look={{ ...VERDICT_LOOKS[failed ? "fail" : "invalid"], label }}>{finding}</Answer>;
}

function StudyView({ study, state, set }: { study: Study; state: Filters<Name>; set: SetFilters<Name> }): ReactNode {
  const { name, x, workloads, broken, leftOut } = study;
  const workload = chosenWorkload(study, state.workload);
  const labels = uniq(workloads.flatMap(({ curves }) => curves.map(({ label }) => label)));
  const curves = withLooks(workload?.curves ?? [], labels);
  const shared = sharedInWords(study, workload);
  const leftOutCard = leftOut.length > 0 && <LeftOut runs={leftOut} />;
  const options = (keys: string[], labelOf: (key: string) => string | undefined) =>
    keys.map((value) => ({ value, label: labelOf(value) ?? value }));
  return (
    <>
      <PageHeader
        title={`Study / ${name}`}
        answer={<Headline study={study} workload={workload} />}
        detail={
          <>
            {workload && workload.notes.length > 0 && <p className="mb-1 text-ink">{workload.notes.join(" ")}</p>}
            {[plural(study.runs, "run"), ...shared].join(" · ")}
          </>
        }
        actions={
          <>
            <Link className={buttonClass()} href={runsLink({ study: name })}>
              <List size={14} aria-hidden />
              All its runs
            </Link>
            <Link className={buttonClass("primary")} href={exploreLink({ study: name })}>
              <ScatterChart size={14} aria-hidden />
              Explore it
            </Link>
          </>
        }
      />
      <FilterBar hidden={!workload}>
        {workloads.length > 1 && (
          <Select
            label="Workload"
            required
            value={workload ? nameOf(workload) : null}
            options={workloads.map(nameOf)}
            onChange={(label) => set({ workload: label })}
          />
        )}
        {study.metricChoices.length > 1 && (
          <Select
            label="Metric"
            required
            value={workload?.charted[0] ?? study.metric}
            options={options(study.metricChoices, (key) => metricInfo(key).label)}
            onChange={(metric) => set({ metric })}
          />
        )}
        {study.xChoices.length > Number(x !== null) && (
          <Select
            label="Against"
            unset="nothing"
            required
            value={x}
            options={options(study.xChoices, (key) => dimensionOf(key)?.label)}
            onChange={(key) => set({ x: key })}
          />
        )}
        {study.stat && study.statChoices.length > 1 && workload?.charted.some((key) => metricInfo(key).stat) && (
          <div className="xl:ml-auto">
            <Segmented
              label="Latency statistic"
              value={study.stat}
              options={study.statChoices}
              onChange={(stat) =>
                set({ stat, metric: study.metric?.replace(new RegExp(`\\.${study.stat}$`), `.${stat}`) ?? null })
              }
            />
          </div>
        )}
      </FilterBar>
      <Cautions notes={[...study.cautions, ...(workload?.cautions ?? [])]} />
      {x && workload?.isSwept && (
        <StudyCharts charted={workload.charted} axis={x} curves={curves} subject={[name, ...shared].join(" · ")} />
      )}
      {broken > 0 && workload?.isSwept && leftOutCard}
      {workload && <StudyTable key={workload.label} study={study} workload={workload} curves={curves} />}
      {!(broken > 0 && workload?.isSwept) && leftOutCard}
      {workloads.length > 1 && (
        <Workloads
          study={study}
          shown={workload}
          onChoose={(label) => {
            set({ workload: label });
            scrollTo(0, 0);
          }}
        />
      )}
    </>
  );
}

export function StudyPage({ name }: { name: string }): ReactNode {
  const [state, set] = useFilters(STATE);
  const { workload, ...query } = state;
  const study = useApi("/studies/{name}", { path: { name }, query: useUnpinned(query) });
  const shown = !study.isPlaceholderData && study.data;
  usePinned(
    shown && { workload: chosenWorkload(shown, workload)?.label, x: shown.x, metric: shown.metric, stat: shown.stat },
  );
  return (
    <>
      <ExploreTabs />
      <Loaded query={study} height={560}>
        {(loaded) => <StudyView study={loaded} state={state} set={set} />}
      </Loaded>
    </>
  );
}
