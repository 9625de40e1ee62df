"use client";

import type { ReactNode } from "react";
import { RunTitle } from "@/components/run/run-title";
import { Folded } from "@/components/ui/folded";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { LookBadge } from "@/components/ui/status";
import { useApi } from "@/lib/client/api";
import { liveLink } from "@/lib/client/links";
import type { LiveRun } from "@/lib/domain/live/live-run";
import { headlineOf } from "./words";

const SHOWN = 4;

export function ProgressBar({ run: { progress, alarms } }: { run: LiveRun }): ReactNode {
  if (progress.share === null) return null;
  const percent = Math.floor(100 * progress.share);
  return (
    <div
      role="progressbar"
      aria-label="Share of the plan"
      aria-valuenow={percent}
      className="h-1.5 overflow-hidden rounded-full bg-raised"
    >
      <div
        className={`h-full rounded-full transition-[width] duration-1000 ${alarms.length > 0 ? "bg-bad" : "bg-accent"}`}
        style={{ width: `${percent}%` }}
      />
    </div>
  );
}

function Row({ run }: { run: LiveRun }): ReactNode {
  const { look, answer } = headlineOf(run);
  return (
    <li className="border-t first:border-0">
      <Link
        href={liveLink(run.id)}
        className="grid items-center gap-x-6 gap-y-1.5 px-4 py-2.5 hover:bg-raised/60 md:grid-cols-[1fr_22rem]"
      >
        <span className="flex min-w-0 items-start gap-2 font-medium text-muted">
          <LookBadge look={look} />
          <RunTitle run={run} />
        </span>
        <span className="flex min-w-0 flex-col gap-1 text-muted text-xs">
          <span className="truncate" title={answer}>
            {answer}
          </span>
          <ProgressBar run={run} />
        </span>
      </Link>
    </li>
  );
}

/** Nothing, while no test is followed. Those that cannot pass come first. */
export function RunningNow(): ReactNode {
  const { items = [] } = useApi("/live-runs", { query: { state: "running", limit: 500 }, everyMs: 2500 }).data ?? {};
  if (items.length === 0) return null;
  return (
    <Card flush title="Running now">
      <Folded items={items.toSorted((a, b) => b.alarms.length - a.alarms.length)} first={SHOWN}>
        {(shown) => (
          <ul>
            {shown.map((run) => (
              <Row key={run.id} run={run} />
            ))}
          </ul>
        )}
      </Folded>
    </Card>
  );
}
