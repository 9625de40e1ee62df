"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { Key, Legend, LineSample, Swatch } from "@/components/charts/legend";
import { Plot } from "@/components/charts/plot";
import { axisNote } from "@/components/charts/series";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { Empty } from "@/components/ui/states";
import { LookBadge, VERDICT_LOOKS } from "@/components/ui/status";
import { caseLink, runLink } from "@/lib/client/links";
import type { Trend, Trends } from "@/lib/domain/regressions/trends";
import { caseDetail, caseLabel, caseTitle } from "@/lib/domain/runs/case-label";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { formatChange, plural } from "@/lib/util/display";
import { StateBadge } from "./badges";
import { settingsStory } from "./case-headline";
import { BAND_COLOR, bandExtent, NoiseBand, trendSeries } from "./trend-plot";

export function TrendKeys({ hardware }: { hardware: string | null }): ReactNode {
  return (
    <>
      <Key sample={<Swatch color={BAND_COLOR} />}>Noise band</Key>
      <Key sample={<LineSample hardware={hardware} mark="bad" />}>Regressed</Key>
      <Key sample={<LineSample hardware={hardware} mark="aside" />}>Left out of the reference</Key>
    </>
  );
}

function TrendCard({
  trend: { case: of, metric, points, state, change, regression, latestFailure },
  chosen,
}: {
  trend: Trend;
  chosen: boolean;
}): ReactNode {
  const { label, unit, better } = metricInfo(metric);
  return (
    <article className="flex min-w-0 flex-col rounded-lg border bg-surface px-3 pt-3 pb-1">
      <div className="flex min-h-5 items-center justify-between gap-2 px-1">
        <HardwareName name={of.hardware} />
        <span className="flex flex-wrap justify-end gap-1">
          {latestFailure && (
            <Link href={runLink(latestFailure.runId)} className="flex">
              <LookBadge
                look={{
                  ...VERDICT_LOOKS[latestFailure.verdict],
                  label: latestFailure.verdict === "fail" ? "Latest run failed" : "Latest run invalid",
                }}
              />
            </Link>
          )}
          {state && <StateBadge state={state}> {formatChange(change)}</StateBadge>}
        </span>
      </div>
      <h2 className="px-1 font-medium [overflow-wrap:anywhere]">
        <Link href={caseLink(of.id, { metric })} className="hover:text-accent hover:underline">
          {caseTitle(of)}
        </Link>
      </h2>
      <p className="px-1 text-muted text-xs [overflow-wrap:anywhere]">{caseDetail(of)}</p>
      {regression && <p className="px-1 text-xs [overflow-wrap:anywhere] empty:hidden">{settingsStory(regression)}</p>}
      <p className={clsx("mt-auto px-1 pt-2 text-xs", points.length === 0 && !chosen && "invisible")}>
        {label} <span className="text-muted">{axisNote(unit, better)}</span>
      </p>
      {points.length === 0 ? (
        <p className="grid h-[140px] place-items-center text-muted text-xs">
          {chosen ? "Its runs do not report this." : "Its runs have no numbers to follow."}
        </p>
      ) : (
        <Plot
          label={`${label} of ${caseLabel(of)}`}
          height={140}
          series={trendSeries(
            of,
            metric,
            points,
            (run) => caseLink(of.id, { metric, run }),
            regression ? [regression] : [],
          )}
          x={{ scale: "time" }}
          y={{ scale: "linear", include: bandExtent(points) }}
        >
          <NoiseBand points={points} />
        </Plot>
      )}
    </article>
  );
}

export function CaseGrid({
  trends: { items, single },
  metricChosen,
}: {
  trends: Trends;
  metricChosen: boolean;
}): ReactNode {
  const singles = single > 0 && `${plural(single, "case has", "cases have")} only one run, and so no trend.`;
  if (items.length === 0)
    return (
      <Card>
        <Empty upload title="No trends to show">
          {singles || "A case appears here once it has two runs on the main branch."}
        </Empty>
      </Card>
    );
  return (
    <>
      <Legend>
        <TrendKeys hardware={null} />
        {singles && <Key sample={null}>{singles}</Key>}
      </Legend>
      <div className="grid gap-3 md:grid-cols-2 xl:grid-cols-3">
        {items.map((trend) => (
          <TrendCard key={trend.case.id} trend={trend} chosen={metricChosen} />
        ))}
      </div>
    </>
  );
}
