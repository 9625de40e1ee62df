"use client";

import type { ReactNode } from "react";
import { RunningNow } from "@/components/live/running";
import { PageHeader } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { useApi } from "@/lib/client/api";
import { useBoard } from "@/lib/client/session";
import { Attention, MOST_OF_A_KIND, MOST_STOPPED } from "./attention";
import { FirstPost } from "./first-post";
import { overviewHeadline } from "./headline";
import { HeadlineCharts } from "./headline-charts";
import { LatestBuilds } from "./latest-builds";
import { QuestionsCard } from "./questions-card";

function Status(): ReactNode {
  const overviewQuery = useApi("/overview");
  const triageQuery = useApi("/regressions", {
    query: { state: "open", confirmed: true, limit: MOST_OF_A_KIND, cases: 1 },
  });
  const stoppedQuery = useApi("/silent-cases", { query: { limit: MOST_STOPPED } });
  const [overview, triage, stopped] = [overviewQuery.data, triageQuery.data, stoppedQuery.data];
  // The sentence waits for all three, so that it never says all is well and then takes it back.
  if (!overview || !triage || !stopped)
    return (
      <Loaded<unknown>
        query={[overviewQuery, triageQuery, stoppedQuery].find(({ data }) => !data) ?? overviewQuery}
        height={500}
      >
        {() => null}
      </Loaded>
    );
  return (
    <>
      <PageHeader title="Overview" {...overviewHeadline(overview, triage.counts.open, stopped.total)} />
      <RunningNow />
      <LatestBuilds latest={overview.latest} />
      <div className="grid gap-3 xl:grid-cols-3 xl:*:first:col-span-2">
        <Attention overview={overview} triage={triage} stopped={stopped} />
        <QuestionsCard />
      </div>
    </>
  );
}

export function OverviewPage(): ReactNode {
  return useBoard().data?.empty ? (
    <>
      <RunningNow />
      <FirstPost />
    </>
  ) : (
    <>
      <Status />
      <HeadlineCharts />
    </>
  );
}
