"use client";

import type { ReactNode } from "react";
import { Key, Legend, Rule, Swatch } from "@/components/charts/legend";
import { SpanChart, type SpanRow } from "@/components/charts/span-chart";
import { Select } from "@/components/ui/filters";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { runLink } from "@/lib/client/links";
import { scoreLabel } from "@/lib/domain/accuracy/score-name";
import { comparedInfo } from "@/lib/domain/release/comparison-terms";
import type { ChartedCase, Part, Review } from "@/lib/domain/release/review";
import { formatChange, formatMargin, formatPercent, formatScore, plural } from "@/lib/util/display";
import { STATUSES } from "./looks";
import type { ReviewViewState } from "./review-view";

const FURTHEST = 10;
const BAND = "color-mix(in srgb, var(--muted) 25%, transparent)";

function RowLabel({
  of,
  measure,
  detail = of.detail,
}: {
  of: ChartedCase;
  measure: string;
  detail?: string;
}): ReactNode {
  return (
    <>
      <div className="flex gap-2">
        <Link href={runLink(of.runId ?? "")} className="truncate font-medium hover:text-accent hover:underline">
          {of.title}
        </Link>
        <span className="shrink-0 text-xs leading-5">
          <HardwareName name={of.hardware} />
        </span>
      </div>
      <div className="text-muted text-xs [overflow-wrap:anywhere] sm:truncate" title={detail}>
        {[measure, detail].filter(Boolean).join(" · ")}
      </div>
    </>
  );
}

const ofAll = ({ items, total }: Part<unknown>, thing: string, which: string): string =>
  total > items.length ? `The ${items.length} of ${plural(total, thing)} ${which}` : plural(total, thing);

export function ChangeChart({ review, view }: { review: Review; view: ReviewViewState }): ReactNode {
  const [{ changes }, offered] = [review, review.offered.metrics];
  if (offered.length === 0) return null;
  const rows = changes.items.map(
    ({ of, metric, status, change, limit, excess }): SpanRow => ({
      key: of.key,
      label: <RowLabel of={of} measure={comparedInfo(metric).label} />,
      // In multiples of the limit, or one noisy latency would flatten every throughput beside it.
      value: Math.max(-FURTHEST, Math.min(excess, FURTHEST)),
      tone: STATUSES[status].tone,
      band: [-1, 1],
      text: (
        <>
          {formatChange(change)}
          <div className="font-normal text-muted text-xs">limit {formatPercent(limit)}</div>
        </>
      ),
    }),
  );
  return (
    <Card
      title="Changes against noise"
      note={ofAll(changes, "case", "that moved most for their noise")}
      actions={
        <Select
          label="Metric"
          unset="Each case's largest"
          value={view.filters.metric}
          options={offered.map((value) => ({ value, label: comparedInfo(value).label }))}
          onChange={(metric) => view.set({ metric })}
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

export function AccuracyChart({ scores }: Pick<Review, "scores">): ReactNode {
  if (scores.total === 0) return null;
  const rows = scores.items.map(({ of, cases, task, base, head, stderr, threshold, status, below }): SpanRow => {
    const detail = cases > 1 ? `shared by ${cases} cases` : of.detail;
    const margin =
      threshold === null
        ? "no threshold"
        : `${formatMargin(Math.abs(head - threshold)).slice(1)} ${below ? "below" : "above"}`;
    return {
      key: of.key,
      label: <RowLabel of={of} detail={detail} measure={`${scoreLabel(task)}${of.cutDown ? ", shortened" : ""}`} />,
      value: head,
      tone: below ? "bad" : STATUSES[status].tone,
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
    <Card title="Accuracy against threshold" note={ofAll(scores, "score", "nearest to their thresholds")}>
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
