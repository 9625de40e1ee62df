"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Distributions } from "@/components/latencies/distributions";
import { RequestsCard } from "@/components/latencies/requests-card";
import { RunTimeline } from "@/components/timeline/run-timeline";
import { useHardwareLooks } from "@/components/ui/hardware";
import { Loaded } from "@/components/ui/states";
import { useApi } from "@/lib/client/api";
import type { RunLatencies } from "@/lib/domain/latencies/latencies";
import { caseLabel } from "@/lib/domain/runs/case-label";
import type { Run } from "@/lib/domain/runs/run";
import type { Timeline } from "@/lib/domain/runs/timeline";

export function useRunCharts(
  id: string,
): [UseQueryResult<{ timeline: Timeline | null }>, UseQueryResult<RunLatencies>] {
  return [useApi("/runs/{id}/timeline", { path: { id } }), useApi("/runs/{id}/latencies", { path: { id } })];
}

/** `children` are the run's metrics, which go between its timeline and its latencies. */
export function RunCharts({ run, children }: { run: Run; children: ReactNode }): ReactNode {
  const [timed, latencies] = useRunCharts(run.id);
  const { marker } = useHardwareLooks()(null, 0);
  const drawn = { id: run.id, name: "This run", color: "var(--accent)", marker };
  const predatesRecords = Boolean(timed.data?.timeline?.histogram.length) && latencies.data?.records === null;
  return (
    <>
      <Loaded query={timed} height={0}>
        {({ timeline }) => timeline && <RunTimeline run={run} timeline={timeline} />}
      </Loaded>
      {children}
      <Loaded query={latencies} height={0}>
        {(own) => (
          <>
            <Distributions runs={[{ ...drawn, ...own }]} subject={caseLabel(run)} />
            <RequestsCard runs={[{ ...drawn, ...own }]} subject={caseLabel(run)} />
            {predatesRecords && (
              <p className="text-muted">
                An earlier release read this run's records. To draw each request, run <code>stressboard reparse</code>.
              </p>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
