"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { RunTitle } from "@/components/run/run-title";
import { ComparedTimelines } from "@/components/timeline/compared-timelines";
import { Code } from "@/components/ui/code";
import { useHardwareLooks } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card, OutsideLink, PageHeader } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { Answer, Badge, Notice, VerdictBadge } from "@/components/ui/status";
import { useApi } from "@/lib/client/api";
import { runLink } from "@/lib/client/links";
import type { DetailedLiveRun, Tail } from "@/lib/domain/live/live-run";
import { caseLabel } from "@/lib/domain/runs/case-label";
import { formatCount, formatDate, formatMeasure, formatNumber, formatPercent, formatTime } from "@/lib/util/display";
import { baseName } from "@/lib/util/paths";
import { ProgressBar } from "./running";
import { headlineOf, progressInWords } from "./words";

type Shown = { run: DetailedLiveRun };

const MOST_RUNS_SHOWN = 30;

function Figures({ run }: Shown): ReactNode {
  const { latest, requests } = run;
  const latency = (ms: number | null): string | null => (ms === null ? null : formatMeasure(ms, "ms"));
  const figures = [
    ["Answered", requests.ok === null ? null : formatCount(requests.ok)],
    ["Errors", requests.errored === null ? null : formatCount(requests.errored)],
    ["Output tokens/s", latest.outputThroughput === null ? null : formatNumber(latest.outputThroughput)],
    ["TTFT p50", latency(latest.ttftP50)],
    ["End-to-end p50", latency(latest.e2eP50)],
    ["Queue", latest.waiting === null ? null : formatNumber(latest.waiting)],
    ["KV use", latest.kvUse === null ? null : formatPercent(latest.kvUse)],
  ].filter(([, value]) => value !== null);
  if (figures.length === 0 && run.progress.share === null) return null;
  return (
    <Card>
      <ProgressBar run={run} />
      <dl className="mt-3 grid grid-cols-[repeat(auto-fit,minmax(7rem,1fr))] gap-4 first:mt-0">
        {figures.map(([label, value]) => (
          <div key={label}>
            <dt className="text-muted text-xs">{label}</dt>
            <dd
              className={`font-semibold text-lg tabular-nums ${label === "Errors" && requests.errored ? "text-bad" : ""}`}
            >
              {value}
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

function Trouble({ run: { findings, errors } }: Shown): ReactNode {
  const lines = [
    ...findings.map(({ count, message, file, line, severity }) => ({
      count,
      message,
      severity,
      where: `${baseName(file)}:${line}`,
    })),
    ...errors.map(({ count, example: message, code, type }) => ({
      count,
      message,
      severity: "error",
      where: [code, type].filter(Boolean).join(" "),
    })),
  ].filter(({ severity }) => severity !== "warning");
  if (lines.length === 0) return null;
  return (
    <Card title="Errors so far">
      <ul className="flex flex-col gap-1 text-xs">
        {lines.map(({ count, message, severity, where }) => (
          <li key={where + message} className="flex items-baseline gap-3">
            <span className="w-14 shrink-0 text-right text-muted tabular-nums">{formatCount(count)} ×</span>
            <span className="line-clamp-2 min-w-0 flex-1 font-mono [overflow-wrap:anywhere]">{message}</span>
            {severity === "fatal" && <Badge tone="bad">Fatal</Badge>}
            <span className="text-muted">{where}</span>
          </li>
        ))}
      </ul>
      {findings[0]?.severity === "fatal" && findings[0].traceback && (
        <div className="mt-3">
          <Code>{findings[0].traceback.split("\n").slice(-7).join("\n")}</Code>
        </div>
      )}
    </Card>
  );
}

function Curves({ run }: Shown): ReactNode {
  const [good, lookOf] = [
    useApi("/live-runs/{id}/last-good", { path: { id: run.id }, everyMs: 15_000 }).data,
    useHardwareLooks(),
  ];
  if (!run.timeline) return null;
  const look = lookOf(run.hardware);
  const name = `Last good: ${good?.run?.build ?? formatDate(good?.run?.startedAt ?? 0)}`;
  const behind = good?.run ? [{ ...look, id: good.run.id, name, color: "var(--muted)", timeline: good.timeline }] : [];
  const stall =
    run.stalledAt === null
      ? undefined
      : { from: run.stalledAt, to: run.timeline.buckets.length * run.timeline.stepSeconds };
  return (
    <ComparedTimelines
      runs={[...behind, { ...look, id: run.id, name: "This run", color: "var(--accent)", timeline: run.timeline }]}
      note={good?.note}
      stall={stall}
    />
  );
}

function Tails({ tails }: { tails: Tail[] }): ReactNode {
  return (
    <div className="grid gap-4 xl:grid-cols-2 xl:*:only:col-span-2">
      {tails.map(({ file, lines, lastLine, deleted }) => (
        <Card
          key={file}
          title={file}
          note={`Up to line ${formatCount(lastLine)}`}
          actions={deleted && <Badge tone="neutral">Deleted, and kept</Badge>}
          className="min-w-0"
        >
          <div tabIndex={0} className="flex max-h-52 flex-col-reverse overflow-auto rounded-md bg-raised p-2">
            <pre className="font-mono text-xs leading-5">{lines.join("\n")}</pre>
          </div>
        </Card>
      ))}
    </div>
  );
}

function Became({ id }: { id: string }): ReactNode {
  const { data: run, error } = useApi("/runs/{id}", { path: { id } });
  return (
    <li className="flex items-baseline gap-3 border-t px-4 py-2 first:border-0">
      {run && <VerdictBadge verdict={run.verdict} />}
      <Link className="link" href={runLink(id)}>
        {run ? caseLabel(run) : id}
      </Link>
      <span className="min-w-0 flex-1 text-muted">{run?.summary ?? error?.message}</span>
    </li>
  );
}

function LiveView({ run }: Shown): ReactNode {
  const { look, answer } = headlineOf(run);
  const facts = [
    look.label !== "Running" && `${progressInWords(run)}.`,
    run.build && `Build ${run.build}.`,
    `Started ${formatTime(run.startedAt)}.`,
  ];
  return (
    <>
      <PageHeader
        title={<RunTitle run={run} />}
        answer={<Answer look={look}>{answer}</Answer>}
        detail={facts.filter(Boolean).join(" ")}
        actions={run.ciUrl && <OutsideLink href={run.ciUrl}>CI job</OutsideLink>}
      />
      {run.alarms.slice(run.state === "running" ? 1 : 0).map(({ kind, text }) => (
        <Notice key={kind} tone="bad">
          {text}
        </Notice>
      ))}
      {run.runIds.length > 0 && (
        <Card flush title="What it became" note={run.runIds.length > MOST_RUNS_SHOWN && `The first ${MOST_RUNS_SHOWN}`}>
          <ul>
            {run.runIds.slice(0, MOST_RUNS_SHOWN).map((id) => (
              <Became key={id} id={id} />
            ))}
          </ul>
        </Card>
      )}
      {run.state !== "finished" && (
        <>
          <Figures run={run} />
          <Trouble run={run} />
          <Curves run={run} />
          <Tails tails={run.tails} />
        </>
      )}
    </>
  );
}

export function LivePage({ id }: { id: string }): ReactNode {
  const [router, [isOver, setOver]] = [useRouter(), useState(false)];
  const query = useApi("/live-runs/{id}", { path: { id }, everyMs: !isOver && 1000 });
  const { state, runIds = [] } = query.data ?? {};
  const only = runIds.length === 1 ? runIds[0] : undefined;
  useEffect(() => {
    setOver(state === "finished");
    if (state === "finished" && only) router.replace(runLink(only));
  }, [state, only, router]);
  return (
    <Loaded query={query} height={500}>
      {(run) => <LiveView run={run} />}
    </Loaded>
  );
}
