"use client";

import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { WorstEval } from "@/components/accuracy/headline";
import { scoreSeries, thresholdTrack } from "@/components/accuracy/score-series";
import { ChartCard } from "@/components/charts/chart-card";
import { Legend } from "@/components/charts/legend";
import { LimitKey } from "@/components/charts/limit-layer";
import { CurveLegend, MetricChart } from "@/components/performance/metric-chart";
import { describeWorkload } from "@/components/performance/workload-filters";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { useApi } from "@/lib/client/api";
import { withParams } from "@/lib/client/urls";
import type { Accuracy } from "@/lib/domain/accuracy/accuracy";
import { scoreLabel } from "@/lib/domain/accuracy/score-name";
import type { Performance } from "@/lib/domain/performance/performance";

const HEIGHT = 210;

function Heading({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} className="inline-flex items-center gap-1.5 hover:text-accent">
      {children}
      <ArrowRight size={14} className="shrink-0 text-accent" aria-hidden />
    </Link>
  );
}

function PerformanceCharts({ performance }: { performance: Performance }): ReactNode {
  const setups = performance.setups.filter(({ drawn }) => drawn);
  const reported = (...metrics: string[]): string =>
    metrics.find((metric) => setups.some(({ curve }) => curve.some((run) => metric in run.metrics))) ??
    metrics[0] ??
    "";
  if (setups.length === 0)
    return <Section title="Performance" note="Throughput and latency appear here once a run has a model and a load." />;
  const metrics = [
    reported("output_throughput_per_gpu", "output_throughput"),
    reported("tpot.p50", "tpot.mean", "e2e.p50", "e2e.mean"),
  ];
  const view = setups.some(({ curve }) => curve.some((run) => run.concurrency !== null)) ? "curve" : "overTime";
  return (
    <Section
      title={
        <Heading href={withParams("/performance", { model: performance.model, lengths: performance.lengths })}>
          {describeWorkload(performance)}
        </Heading>
      }
    >
      <div className="grid gap-3 md:grid-cols-2">
        {metrics.map((metric) => (
          <MetricChart key={metric} curves={setups} metric={metric} view={view} height={HEIGHT} />
        ))}
      </div>
      <CurveLegend curves={setups} metrics={metrics} view={view} />
    </Section>
  );
}

function AccuracyChart({ accuracy }: { accuracy: Accuracy }): ReactNode {
  const [model] = accuracy.models;
  if (!model) return <Section title="Accuracy" note="Scores appear here once lm-eval's output is posted." />;
  const points = model.panels.flatMap((panel) => panel.points).sort((a, b) => a.startedAt.localeCompare(b.startedAt));
  return (
    <Section
      title={<Heading href={withParams("/accuracy", { model: model.model })}>{model.model ?? "Accuracy"}</Heading>}
    >
      <ChartCard
        title="Accuracy"
        note={`${scoreLabel(model.score).split(" · ")[0]} · ${model.lowerIsBetter ? "lower" : "higher"} is better`}
        series={model.panels.flatMap((panel) => scoreSeries(panel, false))}
        height={HEIGHT}
        x={{ scale: "time" }}
        y={{ scale: "linear", include: points.flatMap(({ threshold }) => threshold ?? []) }}
        whyEmpty="No score is a number."
        limits={[thresholdTrack(points)]}
      />
      <Legend
        series={[...new Set(model.panels.map(({ hardware }) => hardware))].map((hardware) => ({
          key: hardware ?? "",
          hardware,
          label: "",
        }))}
      >
        <LimitKey>Threshold</LimitKey>
        <WorstEval accuracy={accuracy} />
      </Legend>
    </Section>
  );
}

export function HeadlineCharts(): ReactNode {
  const performance = useApi("/performance", { query: { linesPerHardware: 1, view: "curve" } });
  const accuracy = useApi("/accuracy", { query: { models: 1 } });
  return (
    <div className="grid gap-x-3 gap-y-4 xl:grid-cols-3 xl:*:first:col-span-2">
      <Loaded query={performance} height={340}>
        {(loaded) => <PerformanceCharts performance={loaded} />}
      </Loaded>
      <Loaded query={accuracy} height={340}>
        {(loaded) => <AccuracyChart accuracy={loaded} />}
      </Loaded>
    </div>
  );
}
