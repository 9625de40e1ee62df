"use client";

import { Activity, ArrowDownRight, Ban, ChartSpline, Info, Scissors } from "lucide-react";
import type { ReactNode } from "react";
import { BisectionNotice } from "@/components/bisect/bisection";
import { ServerMetrics } from "@/components/server-metrics/server-metrics";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { Answer, Notice } from "@/components/ui/status";
import { useApi } from "@/lib/client/api";
import { caseLink, studyLink } from "@/lib/client/links";
import { countsFor } from "@/lib/domain/runs/counting";
import type { Run } from "@/lib/domain/runs/run";
import { formatTime } from "@/lib/util/display";
import { Accounting } from "./accounting";
import { AgainstHistory } from "./against-history";
import { Details } from "./details";
import { Diagnosis, LesserFindings } from "./diagnosis";
import { Files } from "./files";
import { Gates } from "./gates";
import { runHeadline } from "./headline";
import { Marathon } from "./marathon";
import { Metrics } from "./metrics";
import { RunActions } from "./run-actions";
import { RunCharts, useRunCharts } from "./run-charts";
import { RunTitle } from "./run-title";
import { Scores } from "./scores";

function Remarks({ run }: { run: Run }): ReactNode {
  const [regression] = run.regressions;
  const observations = run.observations.filter(({ text }) => !text.startsWith(run.summary));
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {observations.length > 0 && (
        <Notice tone={run.verdict === "pass" ? "neutral" : "warn"} icon={Activity}>
          {observations.map(({ text }) => (
            <p key={text}>{text}</p>
          ))}
        </Notice>
      )}
      <BisectionNotice run={run} />
      {regression && !run.bisect && (
        <Notice tone="neutral" icon={ArrowDownRight}>
          {regression.explanation} {!countsFor("numbers", run) && "A failed or invalid run opens no regression. "}
          <Link className="link" href={caseLink(run.caseId, { metric: regression.metric, run: run.id })}>
            {countsFor("numbers", run) ? "Real, or noise?" : "See its history"}
          </Link>
        </Notice>
      )}
      {run.study && (
        <Notice tone="neutral" icon={ChartSpline}>
          This run is part of the study{" "}
          <Link className="link font-medium" href={studyLink(run.study)}>
            {run.study}
          </Link>
          , which compares it with the other configurations. It counts toward no build or history.
        </Notice>
      )}
      {run.cutDown && (
        <Notice tone="warn" icon={Scissors}>
          <b className="font-semibold">Shortened.</b> {run.cutDown} It does not stand in for a full run.
        </Notice>
      )}
      {run.excluded && (
        <Notice tone="neutral" icon={Ban}>
          <b className="font-semibold">Excluded.</b> {run.excluded}
        </Notice>
      )}
    </div>
  );
}

function RunView({ run }: { run: Run }): ReactNode {
  const { look, answer, verdict } = runHeadline(run);
  // Then its history is the evidence that the reader came for.
  const regressed = countsFor("numbers", run) && run.regressions.length > 0;
  return (
    <>
      <PageHeader
        title={<RunTitle run={run} />}
        answer={<Answer look={look}>{answer}</Answer>}
        detail={[verdict, run.build, run.branch === "main" ? null : `on ${run.branch}`, formatTime(run.startedAt)]
          .filter(Boolean)
          .join(" · ")}
        actions={<RunActions run={run} />}
      />
      <Remarks run={run} />
      <Diagnosis run={run} />
      <div className="grid gap-4 empty:hidden lg:auto-cols-fr lg:grid-flow-col">
        <Gates gates={run.gates} />
        <Accounting run={run} />
        <Marathon run={run} />
      </div>
      {run.warnings.length > 0 && (
        <Notice tone="neutral" icon={Info}>
          {run.warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </Notice>
      )}
      {run.outcomeMessage?.includes("\n") && (
        <Card title="What pytest said">
          <Code wrap>{run.outcomeMessage}</Code>
        </Card>
      )}
      {regressed && <AgainstHistory run={run} />}
      <RunCharts run={run}>
        <Metrics run={run} />
      </RunCharts>
      <ServerMetrics run={run} />
      <LesserFindings run={run} />
      <Scores run={run} />
      {!regressed && <AgainstHistory run={run} />}
      <Details run={run} />
      <Files run={run} />
    </>
  );
}

export function RunPage({ id }: { id: string }): ReactNode {
  // Asked for beside the run, not after it.
  useRunCharts(id);
  return (
    <Loaded query={useApi("/runs/{id}", { path: { id } })} height={560}>
      {(run) => <RunView run={run} />}
    </Loaded>
  );
}
