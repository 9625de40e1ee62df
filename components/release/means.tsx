"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { runLink } from "@/lib/client/links";
import type { HardwareMean } from "@/lib/domain/release/comparison";
import { comparedInfo } from "@/lib/domain/release/comparison-terms";
import type { Review } from "@/lib/domain/release/review";
import { formatChange, formatCount, plural } from "@/lib/util/display";
import type { ReviewViewState } from "./review-view";

function Mean({ mean, view }: { mean: HardwareMean; view: ReviewViewState }): ReactNode {
  const { hardware, metric, change, cases, leftOut, improved, regressed } = mean;
  // Only a case's own limit tells a change from noise, so a mean is coloured where its cases bear it out.
  const tone = regressed > 0 ? change < 0 && "text-bad" : improved > 0 && change > 0 && "text-good";
  return (
    <li className="min-w-0">
      <HardwareName name={hardware} />
      <div className={clsx("font-semibold text-2xl tabular-nums tracking-tight", tone)}>{formatChange(change)}</div>
      <div className="text-muted text-xs">
        {comparedInfo(metric).label}, {leftOut > 0 && `${formatCount(cases)} of `}
        {plural(cases + leftOut, "case")}
      </div>
      <div className="flex flex-wrap gap-x-3 text-xs leading-6">
        {(["regressed", "improved"] as const).map(
          (status) =>
            mean[status] > 0 && (
              <button
                key={status}
                type="button"
                className="link"
                onClick={() => view.set({ hardware, status, model: null, kind: null })}
              >
                {formatCount(mean[status])} {status}
              </button>
            ),
        )}
      </div>
    </li>
  );
}

function Wins({ wins: { items, total } }: Pick<Review, "wins">): ReactNode {
  return (
    <Card title="Wins" note={total > items.length && `The ${items.length} largest of ${formatCount(total)}`}>
      <ul aria-label="Wins" className="flex flex-col gap-1.5">
        {items.map(({ of, metric, change }) => (
          <li key={of.key} className="flex items-baseline gap-3">
            <span className="w-14 shrink-0 text-right font-medium text-good tabular-nums">{formatChange(change)}</span>
            <span className="min-w-0 [overflow-wrap:anywhere]">
              <Link href={runLink(of.runId ?? "")} className="font-medium hover:text-accent hover:underline">
                {of.title}
              </Link>{" "}
              <span className="text-muted text-xs">
                {[comparedInfo(metric).label, of.hardware, of.detail].filter(Boolean).join(" · ")}
              </span>
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** What a comparison opens with. The list of cases puts the worst first, so wins would otherwise be out of sight. */
export function Means({ review: { means, wins }, view }: { review: Review; view: ReviewViewState }): ReactNode {
  if (means.length === 0 && wins.total === 0) return null;
  return (
    <div className={clsx("grid gap-4", means.length > 0 && wins.total > 0 && "xl:grid-cols-2")}>
      {means.length > 0 && (
        <Card title="Overall" note="The geometric mean of the changes on each hardware">
          <ul
            aria-label="Geometric means"
            className="grid grid-cols-[repeat(auto-fill,minmax(9.5rem,1fr))] gap-x-4 gap-y-3"
          >
            {means.map((mean) => (
              <Mean key={mean.hardware ?? ""} mean={mean} view={view} />
            ))}
          </ul>
        </Card>
      )}
      {wins.total > 0 && <Wins wins={wins} />}
    </div>
  );
}
