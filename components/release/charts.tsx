"use client";

import type { ReactNode } from "react";
import { scoreLabel } from "@/components/accuracy/score-series";
import { Key, Legend, Rule, Swatch } from "@/components/charts/legend";
import { SpanChart, type SpanRow } from "@/components/charts/span-chart";
import { Select } from "@/components/ui/filters";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { useFilters } from "@/lib/client/filters";
import { runLink } from "@/lib/client/links";
import { groupBy, unique } from "@/lib/domain/collections";
import type { ComparedCase } from "@/lib/domain/comparison";
import { excessOf, mostMoved } from "@/lib/domain/comparison-terms";
import { formatChange, formatMargin, formatPercent, formatScore, plural } from "@/lib/domain/display";
import { metricInfo, SCORE_KEY } from "@/lib/domain/metrics";
import { STATUSES } from "./looks";

const MOST_ROWS = 10;
const FURTHEST = 10;
const METRIC = ["metric"] as const;
const BAND = "color-mix(in srgb, var(--muted) 25%, transparent)";

function RowLabel({
  of,
  measure,
  detail = of.detail,
}: {
  of: ComparedCase;
  measure: string;
  detail?: string;
}): ReactNode {
  return (
    <>
      <div className="flex gap-2">
        <Link href={runLink(of.headRunIds[0] ?? "")} className="truncate font-medium hover:text-accent hover:underline">
          {of.title}
        </Link>
        <span className="shrink-0 text-xs leading-5">
          <HardwareName name={of.hardware} />
        </span>
      </div>
      <div className="truncate text-muted text-xs" title={detail}>
        {[measure, detail].filter(Boolean).join(" · ")}
      </div>
    </>
  );
}

const ofAll = (count: number, thing: string, which: string): string =>
  count > MOST_ROWS ? `The ${MOST_ROWS} of ${plural(count, thing)} ${which}` : plural(count, thing);

export function ChangeChart({ cases }: { cases: ComparedCase[] }): ReactNode {
  const [{ metric: chosen }, set] = useFilters(METRIC);
  const offered = unique(cases.flatMap(({ metrics }) => metrics.map(({ metric }) => metric)));
  if (offered.length === 0) return null;
  const changes = cases
    .flatMap((of) => {
      const moved = chosen ? of.metrics.find(({ metric }) => metric === chosen) : mostMoved(of);
      return moved && moved.change !== null ? [{ of, moved, change: moved.change }] : [];
    })
    .sort(
      (a, b) =>
        Number(b.moved.status === "regressed") - Number(a.moved.status === "regressed") ||
        excessOf(b.moved) - excessOf(a.moved),
    );
  const rows = changes.slice(0, MOST_ROWS).map(({ of, moved, change }): SpanRow => {
    const { label, better } = metricInfo(moved.metric);
    // A score can be one where lower is better, and then only its status tells.
    const isWorse = moved.status === "steady" ? change > 0 === (better === "lower") : moved.status === "regressed";
    return {
      key: of.key,
      label: <RowLabel of={of} measure={label} />,
      // In multiples of the limit, or one noisy latency would flatten every throughput beside it.
      value: Math.min(excessOf(moved), FURTHEST) * (isWorse ? -1 : 1),
      tone: STATUSES[moved.status].tone,
      band: [-1, 1],
      text: (
        <>
          {formatChange(change)}
          <div className="font-normal text-muted text-xs">limit {formatPercent(moved.limit)}</div>
        </>
      ),
    };
  });
  return (
    <Card
      title="Changes against noise"
      note={ofAll(changes.length, "case", "that moved most for their noise")}
      actions={
        <Select
          label="Metric"
          unset="Each case's largest"
          value={chosen}
          options={offered.map((value) => ({ value, label: metricInfo(value).label }))}
          onChange={(metric) => set({ metric })}
        />
      }
    >
      <SpanChart
        label="Changes against noise"
        rows={rows}
        origin={0}
        format={(tick) => (tick === 0 ? "0" : `${Math.abs(tick)}×`)}
        title={`← worse · times its noise limit, up to ${FURTHEST} · better →`}
      />
      <Legend>
        <Key sample={<Swatch color={BAND} />}>Within the case's noise</Key>
      </Legend>
    </Card>
  );
}

export function AccuracyChart({ cases }: { cases: ComparedCase[] }): ReactNode {
  const withScores = cases.flatMap((of) => (of.accuracy && of.accuracy.head <= 1 ? [{ of, ...of.accuracy }] : []));
  // The points of a sweep share one eval, which is drawn once.
  const shared = groupBy(withScores, ({ of }) => JSON.stringify([of.title, of.hardware, of.accuracy, of.cutDown]));
  const scored = [...shared.values()].flatMap((alike) =>
    alike
      .slice(0, 1)
      .map((first) => ({ ...first, detail: alike.length > 1 ? `shared by ${alike.length} cases` : first.of.detail })),
  );
  if (scored.length === 0) return null;
  const marginOf = ({ head, threshold }: (typeof scored)[number]): number => head - (threshold ?? -1);
  const toneOf = (each: (typeof scored)[number]): SpanRow["tone"] => {
    const status = each.of.metrics.find(({ metric }) => metric === SCORE_KEY)?.status ?? "steady";
    return marginOf(each) < 0 ? "bad" : STATUSES[status].tone;
  };
  const rows = scored
    .sort((a, b) => Number(toneOf(b) === "bad") - Number(toneOf(a) === "bad") || marginOf(a) - marginOf(b))
    .slice(0, MOST_ROWS)
    .map((each): SpanRow => {
      const { of, detail, task, base, head, stderr, threshold } = each;
      const margin =
        threshold === null
          ? "no threshold"
          : `${formatMargin(Math.abs(head - threshold)).slice(1)} ${head < threshold ? "below" : "above"}`;
      return {
        key: of.key,
        label: <RowLabel of={of} detail={detail} measure={`${scoreLabel(task)}${of.cutDown ? ", cut-down" : ""}`} />,
        value: head,
        tone: toneOf(each),
        band: stderr ? [head - stderr, Math.min(1, head + stderr)] : null,
        from: base,
        mark: threshold,
        text: (
          <>
            {formatScore(head)}
            <div className="font-normal text-muted text-xs">{margin}</div>
          </>
        ),
      };
    });
  return (
    <Card title="Accuracy against threshold" note={ofAll(scored.length, "score", "nearest to their thresholds")}>
      <SpanChart
        label="Accuracy against threshold"
        rows={rows}
        format={(tick) => (tick > 1 ? "" : tick.toFixed(2))}
        title="Score · higher is better"
      />
      <Legend>
        <Key sample={<span className="size-2.5 rounded-full bg-muted" />}>Head</Key>
        <Key sample={<span className="size-2.5 rounded-full border-[1.5px] border-muted" />}>Base</Key>
        <Key sample={<Rule color="var(--ink)" upright />}>Threshold</Key>
        <Key sample={<Swatch color={BAND} />}>Standard error</Key>
      </Legend>
    </Card>
  );
}
