"use client";

import type { ReactNode } from "react";
import { SpanChart, type SpanRow } from "@/components/charts/span-chart";
import { POINT_LOOKS } from "@/components/regressions/badges";
import { CompareButton } from "@/components/run-comparison/compare-link";
import { Link } from "@/components/ui/link";
import { Card, PageHeader, Section } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { Answer } from "@/components/ui/status";
import { useExperiment } from "@/lib/client/release";
import type { Experiment, MetricDifference } from "@/lib/domain/experiments/experiments";
import { formatMetric } from "@/lib/domain/release/comparison-terms";
import { MOST_COMPARED } from "@/lib/domain/run-comparison/address";
import { ARMS } from "@/lib/domain/runs/arms";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { formatChange, formatNumber } from "@/lib/util/display";
import { HEADLINE_LOOKS } from "./looks";
import { Provenance } from "./provenance";
import { TrialCard } from "./trial-card";

function Sentences({ of }: { of: string[] }): ReactNode {
  return (
    <ul className="flex flex-col gap-1 [overflow-wrap:anywhere]">
      {of.map((sentence) => (
        <li key={sentence}>{sentence.replace(/\.?$/, ".")}</li>
      ))}
    </ul>
  );
}

function rowOf({ metric, control, treatment, change, interval, status, evidence }: MetricDifference): SpanRow[] {
  if (change === null) return [];
  const { label, unit } = metricInfo(metric);
  const range = interval
    ? `interval ${formatChange(interval.low)} to ${formatChange(interval.high)}`
    : "no interval from one trial";
  const name = (
    <>
      <div className="font-medium">{label}</div>
      <div className="text-muted text-xs">
        {formatMetric(metric, control)} → {formatMetric(metric, treatment)} {unit} · {range}
      </div>
    </>
  );
  return [
    {
      key: metric,
      label: name,
      value: change,
      tone:
        evidence === "confirmed" ? POINT_LOOKS[status].tone : evidence && status === "regressed" ? "warn" : "neutral",
      band: interval && [interval.low, interval.high],
      text: formatChange(change),
    },
  ];
}

function Differences({ of, failed }: { of: MetricDifference[]; failed: boolean }): ReactNode {
  const rank = ({ evidence, status }: MetricDifference): number => (evidence ? (status === "regressed" ? 0 : 1) : 2);
  const rows = of.toSorted((a, b) => rank(a) - rank(b)).flatMap(rowOf);
  return (
    rows.length > 0 && (
      <Card
        title="Treatment against control"
        note={`Means, with 95% intervals. Red and green are beyond chance, and amber is not certain.${failed ? " A failed trial's numbers are of the requests that finished" : ""}`}
      >
        <SpanChart
          label="Treatment against control"
          rows={rows}
          origin={0}
          format={(tick) => formatChange(tick).replace(/\.0%$/, "%")}
          title="Change from the control"
        />
      </Card>
    )
  );
}

function Findings({ experiment }: { experiment: Experiment }): ReactNode {
  const { name, conclusion, headline, summary, subject, reasons, fisher, trials, arms, differences } = experiment;
  const failed = arms.some((arm) => arm.failed > 0);
  const counted = trials.filter(({ excluded }) => !excluded);
  // A control is the reference.
  const compared = ARMS.flatMap((arm) => counted.filter((trial) => trial.arm === arm).slice(-MOST_COMPARED / 2)).map(
    ({ id }) => id,
  );
  const isAboutMetrics = headline === "regressed" || headline === "may-have-regressed" || headline === "improved";
  // Where no trial failed, the numbers are all that tells the arms apart.
  const leadsWithChart = isAboutMetrics || (!failed && conclusion !== "invalid");
  return (
    <>
      <PageHeader
        title={
          <>
            <Link href="/experiments" className="link">
              Experiments
            </Link>{" "}
            / {name}
          </>
        }
        answer={<Answer look={HEADLINE_LOOKS[headline]}>{summary}</Answer>}
        detail={subject}
        actions={
          compared.length > 1 && (
            <CompareButton ids={compared}>
              {compared.length < counted.length ? "Compare the latest trials" : "Compare the trials"}
            </CompareButton>
          )
        }
      />
      {leadsWithChart && <Differences of={differences} failed={failed} />}
      <div className="grid gap-4 lg:auto-cols-fr lg:grid-flow-col">
        <Card title={conclusion === "invalid" ? "What is wrong" : "What happened"}>
          <Sentences of={reasons} />
        </Card>
        {fisher && (failed || !isAboutMetrics) && (
          <Card title={`How sure: Fisher's exact p = ${formatNumber(fisher.p)}, two-sided`}>
            <Sentences of={fisher.meaning} />
          </Card>
        )}
      </div>
      <Section title="Trials" note="In the order that they ran">
        <div className="grid gap-4 sm:grid-cols-2 xl:grid-cols-4">
          {trials.map((trial) => (
            <TrialCard key={trial.id} trial={trial} />
          ))}
        </div>
      </Section>
      {!leadsWithChart && <Differences of={differences} failed={failed} />}
      <Provenance arms={arms} />
    </>
  );
}

export function ExperimentPage({ name }: { name: string }): ReactNode {
  return (
    <Loaded query={useExperiment(name)} height={420}>
      {(experiment) => <Findings experiment={experiment} />}
    </Loaded>
  );
}
