"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { Loaded, Skeleton } from "@/components/ui/states";
import { useApi } from "@/lib/client/api";
import type { Run } from "@/lib/domain/runs/run";
import type { Timeline } from "@/lib/domain/runs/timeline";

// Most runs have no timeline, and their pages need no chart library.
const TimelineCard = dynamic(async () => (await import("./timeline-card")).TimelineCard, {
  loading: () => <Skeleton height={480} />,
});
const Histogram = dynamic(async () => (await import("./timeline-card")).Histogram, { loading: () => null });

export const useTimeline = (runId: string): UseQueryResult<{ timeline: Timeline | null }> =>
  useApi("/runs/{id}/timeline", { path: { id: runId } });

/** `children` are the run's metrics, which the histogram stands beside where their table leaves room. */
export function RunTimeline({ run, children }: { run: Run; children: ReactNode }): ReactNode {
  const query = useTimeline(run.id);
  const bins = query.data?.timeline?.histogram ?? [];
  return (
    <>
      <Loaded query={query} height={0}>
        {({ timeline }) => timeline && <TimelineCard run={run} timeline={timeline} />}
      </Loaded>
      <div className="flex flex-wrap gap-4 empty:hidden">
        {children}
        {bins.length > 0 && <Histogram bins={bins} />}
      </div>
    </>
  );
}
