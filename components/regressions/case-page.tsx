"use client";

import { List, ZoomOut } from "lucide-react";
import type { ReactNode } from "react";
import { ReferenceLine } from "recharts";
import { BisectionOf } from "@/components/bisect/bisection";
import { ChartCard } from "@/components/charts/chart-card";
import { Key, Legend, Rule } from "@/components/charts/legend";
import { LimitKeys } from "@/components/charts/limit-layer";
import { axisNote } from "@/components/charts/series";
import { ExplanationCard } from "@/components/explanation/explanation-card";
import { RunTitle } from "@/components/run/run-title";
import { Button, buttonClass } from "@/components/ui/button";
import { Cautions } from "@/components/ui/cautions";
import { FilterBar, Select } from "@/components/ui/filters";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { Answer } from "@/components/ui/status";
import { useApi } from "@/lib/client/api";
import { type Filters, type SetFilters, useFilters } from "@/lib/client/filters";
import { runLink, runsLink } from "@/lib/client/links";
import type { History } from "@/lib/domain/regressions/trends";
import { caseLabel } from "@/lib/domain/runs/case-label";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { formatChange, formatDate } from "@/lib/util/display";
import { compareNaturally } from "@/lib/util/text";
import { Changes, ChosenRun } from "./case-details";
import { TrendKeys } from "./case-grid";
import { caseHeadline, pointInQuestion } from "./case-headline";
import { ModesNotice, SensitivityCard } from "./noise";
import { OtherRegressions } from "./other-regressions";
import { bandExtent, NoiseBand, trendSeries } from "./trend-plot";

const STATE = ["metric", "run", "from", "to"] as const;
type Name = (typeof STATE)[number];

function CaseView({
  history,
  state,
  set,
}: {
  history: History;
  state: Filters<Name>;
  set: SetFilters<Name>;
}): ReactNode {
  const { case: of, metric, changePoints, markers, latestFailure } = history;
  const { label, unit, better } = metricInfo(metric);
  const points = history.points.filter(({ drawnAt }) => drawnAt >= (state.from ?? "") && drawnAt <= (state.to ?? "9"));
  const chosen = pointInQuestion(history, state.run);
  const regression = history.onsets.find(({ firstBad }) => firstBad.runId === chosen?.onset);
  const firstBad = history.onsets.find((each) => each.firstBad.runId === chosen?.onset)?.firstBad;
  const headline = caseHeadline(history, state.run);
  const timeOf = (runId: string): number[] =>
    points.filter((point) => point.runId === runId).map(({ drawnAt }) => Date.parse(drawnAt));
  const limits = [
    { steps: points.map((point) => ({ x: Date.parse(point.drawnAt), y: point.value, limits: point.limits })) },
  ];
  const options = history.metrics
    .map((value) => ({ value, label: metricInfo(value).label }))
    .sort((a, b) => compareNaturally(a.label, b.label));
  return (
    <>
      <PageHeader
        title={<RunTitle run={of} />}
        answer={
          headline ? <Answer look={headline.look}>{headline.answer}</Answer> : `No run of this case reports ${label}`
        }
        detail={headline?.detail}
        actions={
          <>
            {latestFailure && (
              <Link className={buttonClass()} href={runLink(latestFailure.runId)}>
                Open the latest run
              </Link>
            )}
            <Link className={buttonClass()} href={runsLink({ caseId: of.id })}>
              <List size={14} aria-hidden />
              All its runs
            </Link>
          </>
        }
      />
      <OtherRegressions of={of} metric={metric} />
      <Cautions notes={history.cautions} />
      <ModesNotice history={history} />
      <FilterBar>
        <Select label="Metric" required value={metric} options={options} onChange={(value) => set({ metric: value })} />
        {state.from || state.to ? (
          <Button icon={ZoomOut} onClick={() => set({ from: null, to: null })}>
            Zoom out
          </Button>
        ) : (
          <span className="text-muted text-xs">Drag across the chart to zoom. Click a point to ask about its run.</span>
        )}
      </FilterBar>
      <ChartCard
        title={label}
        note={axisNote(unit, better)}
        subject={caseLabel(of)}
        height={340}
        series={trendSeries(of, metric, points, runLink, history.onsets)}
        x={{ scale: "time" }}
        y={{ scale: "linear", include: bandExtent(points) }}
        limits={limits}
        selected={chosen?.runId}
        onSelect={({ id }) => set({ run: id })}
        onZoom={(from, to) => set({ from: new Date(from).toISOString(), to: new Date(to).toISOString() })}
        whyEmpty={
          history.points.length > 0
            ? "No run falls in this stretch of time."
            : "Its runs left outcomes or logs, but not this metric."
        }
        footer={
          <Legend>
            <TrendKeys hardware={of.hardware} />
            <LimitKeys tracks={limits} hardware={of.hardware} />
            <Key sample={<Rule color="var(--accent)" upright />}>Lasting shift</Key>
            <Key sample={<Rule color="var(--muted)" dash="2 3" upright />}>Image, setting or dependency changed</Key>
          </Legend>
        }
      >
        <NoiseBand points={points} />
        {markers.flatMap(({ runId }) =>
          timeOf(runId).map((x) => <ReferenceLine key={runId} x={x} stroke="var(--muted)" strokeDasharray="2 3" />),
        )}
        {changePoints.flatMap(({ runId, change }) =>
          timeOf(runId).map((x) => (
            <ReferenceLine
              key={runId}
              x={x}
              stroke="var(--accent)"
              label={{ value: formatChange(change), position: "insideTopRight", fill: "var(--accent)", fontSize: 11 }}
            />
          )),
        )}
      </ChartCard>
      {regression?.lastGood && (
        <ExplanationCard
          title="Why it regressed"
          base={regression.lastGood.runId}
          head={regression.firstBad.runId}
          regressed={[metric]}
          differences={false}
        />
      )}
      {chosen && (
        <div className="grid items-start gap-4 lg:grid-cols-2">
          <ChosenRun history={history} point={chosen} />
          <Changes history={history} onChoose={(run) => set({ run })} />
        </div>
      )}
      <SensitivityCard history={history} />
      {firstBad && <BisectionOf regression={firstBad.build ?? formatDate(firstBad.startedAt)} />}
    </>
  );
}

export function CasePage({ id }: { id: string }): ReactNode {
  const [state, set] = useFilters(STATE);
  return (
    <Loaded query={useApi("/cases/{id}/history", { path: { id }, query: { metric: state.metric } })} height={560}>
      {(history) => <CaseView history={history} state={state} set={set} />}
    </Loaded>
  );
}
