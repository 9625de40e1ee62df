"use client";

import { Scissors } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { CaseName } from "@/components/ui/case-name";
import { FilterBar, Select } from "@/components/ui/filters";
import { Folded } from "@/components/ui/folded";
import { hardwareColumn } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { Empty, Loaded } from "@/components/ui/states";
import { LookBadge, type NamedLook } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { useFilters } from "@/lib/client/filters";
import { runLink } from "@/lib/client/links";
import { baselineLink, useBaseline, useBaselines } from "@/lib/client/release";
import { withParams } from "@/lib/client/urls";
import type { Baseline, BaselineRow, FrozenRun, LeftOutAs } from "@/lib/domain/release/baselines";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { DASH, formatDate, formatScore, formatUnder, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import { NewBaseline, ReviseBaseline } from "./baseline-actions";
import { STATUSES } from "./looks";
import { Revisions } from "./revisions";

const TITLE = "Baselines";
const STATE = ["name", "revision", "hardware"] as const;
const AT_FIRST = 50;

const LEFT_OUT: Record<LeftOutAs, NamedLook> = {
  failed: STATUSES.failed,
  invalid: STATUSES.invalid,
  "cut-down": { tone: "warn", icon: Scissors, label: "Shortened" },
};

const HARDWARE: Column<FrozenRun> = hardwareColumn(({ hardware }) => hardware);

const RUN_COLUMNS: Column<FrozenRun>[] = [
  { header: "Case", wide: true, cell: (run) => <CaseName of={run} href={runLink(run.id)} /> },
  HARDWARE,
  { header: "Build", cell: ({ build }) => <span className="block max-w-48 truncate">{build ?? DASH}</span> },
  ...["output_throughput", "ttft.p50", "tpot.p50"].map((key): Column<FrozenRun> => {
    const { label, unit } = metricInfo(key);
    return { header: label, unit, numeric: true, cell: ({ metrics }) => formatUnder(unit, metrics[key]) };
  }),
  { header: "Accuracy", numeric: true, cell: ({ score }) => formatScore(score) },
];

const LEFT_OUT_COLUMNS: Column<Baseline["leftOut"][number]>[] = [
  { header: "Why", bare: true, cell: (run) => <LookBadge look={LEFT_OUT[run.as]} /> },
  HARDWARE,
  {
    header: "Run",
    wide: true,
    cell: (run) => (
      <div className="grid gap-x-5 xl:grid-cols-[2fr_3fr]">
        <CaseName of={run} href={runLink(run.id)} />
        {run.reason}
      </div>
    ),
  },
];

function Contents({ baseline, hardware }: { baseline: Baseline; hardware: string | null }): ReactNode {
  const fits = (run: FrozenRun): boolean => !hardware || run.hardware === hardware;
  const [runs, leftOut] = [baseline.runs.filter(fits), baseline.leftOut.filter(fits)];
  return (
    <>
      {leftOut.length > 0 && (
        <Card flush title="Left out" note={`${plural(leftOut.length, "run gives", "runs give")} no reference numbers`}>
          <Folded items={leftOut} first={10}>
            {(rows) => <Table label="Left out" columns={LEFT_OUT_COLUMNS} rows={rows} keyOf={({ id }) => id} />}
          </Folded>
        </Card>
      )}
      <Card flush title="Reference runs" note={`${plural(runs.length, "run")}, with the values as they were frozen`}>
        <Folded items={runs} first={AT_FIRST}>
          {(rows) => <Table label="Reference runs" columns={RUN_COLUMNS} rows={rows} keyOf={({ id }) => id} />}
        </Folded>
      </Card>
      <Revisions
        revisions={baseline.revisions}
        shown={baseline.revision}
        linkTo={(revision) => baselineLink(baseline.name, revision)}
        describe={({ summary, note }) => (
          <>
            {summary.change}. <span className="text-muted">{note}</span>
          </>
        )}
      />
    </>
  );
}

function Shown({ all, current }: { all: BaselineRow[]; current: BaselineRow }): ReactNode {
  const [state, set] = useFilters(STATE);
  const name = state.name ?? current.name;
  const query = useBaseline(name, state.revision);
  const { data } = query;
  const show = (chosen: string | null): void => set({ name: chosen, revision: null, hardware: null });
  const where = data?.summary.hardware.length ? ` on ${listInWords(data.summary.hardware)}` : "";
  const base = `baseline:${name}${state.revision ? `@${state.revision}` : ""}`;
  const first = data?.revisions.at(-1);
  return (
    <>
      <PageHeader
        title={TITLE}
        answer={
          data &&
          `${name === current.name ? `The current baseline, ${name},` : `Baseline ${name}`} holds ${plural(data.summary.cases, "case")}${where}`
        }
        detail={
          first &&
          `Frozen by ${first.author} on ${formatDate(first.createdAt)}${first.build ? ` from build ${first.build}` : ""}. Later uploads never change it.`
        }
        actions={
          <>
            <ReviseBaseline name={name} onDone={() => show(name)} />
            <NewBaseline look="primary" onDone={(made) => show(made.name)} />
          </>
        }
      />
      <FilterBar>
        <Select required label="Baseline" value={name} options={all.map((each) => each.name)} onChange={show} />
        <Select
          label="Hardware"
          value={state.hardware}
          options={data?.summary.hardware}
          onChange={(hardware) => set({ hardware })}
        />
        <Link className={buttonClass()} href={withParams("/release", { base })}>
          Compare the latest build with it
        </Link>
        <Link className={buttonClass()} href={withParams("/release", { base, status: "needs-baseline" })}>
          Cases that need a baseline
        </Link>
      </FilterBar>
      <Loaded query={query}>{(baseline) => <Contents baseline={baseline} hardware={state.hardware} />}</Loaded>
    </>
  );
}

export function BaselinesPage(): ReactNode {
  return (
    <Loaded query={useBaselines()}>
      {({ items }) =>
        items[0] ? (
          <Shown all={items} current={items[0]} />
        ) : (
          <>
            <PageHeader title={TITLE} answer="There is no baseline yet" actions={<NewBaseline look="primary" />} />
            <Card>
              <Empty title="Freeze a build that you trust">
                Its numbers become the reference for later builds, and its cases what they must run.
              </Empty>
            </Card>
          </>
        )
      }
    </Loaded>
  );
}
