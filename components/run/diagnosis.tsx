"use client";

import { uniqBy } from "es-toolkit";
import type { ReactNode } from "react";
import { BugLink } from "@/components/failures/bug-link";
import { FAILURE_LOOKS } from "@/components/failures/looks";
import { buttonClass } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { Badge, LookBadge } from "@/components/ui/status";
import { useApi } from "@/lib/client/api";
import { logLink, runsLink } from "@/lib/client/links";
import type { Finding, Run } from "@/lib/domain/runs/run";
import { isPresent } from "@/lib/util/collections";
import { formatCount, formatDate, plural } from "@/lib/util/display";
import { baseName } from "@/lib/util/paths";
import { capitalised } from "@/lib/util/text";

const TONES = { fatal: "bad", error: "warn", warning: "neutral" } as const;
const SHOWN_UNDER_CAUSE = 4;
const TRACEBACK_TAIL = 7;

function Seen({ run }: { run: Run }): ReactNode {
  const { failure, status } = useApi("/runs/{id}/failure", { path: { id: run.id } }).data ?? {};
  if (!failure || !status) return null;
  const runs = runsLink(failure.filter);
  const look = FAILURE_LOOKS[status];
  return (
    <span className="flex flex-wrap items-center gap-x-3 gap-y-2 text-muted text-xs">
      <LookBadge look={{ ...look, label: `${look.label} failure` }} />
      {failure.runsHit > 1 && (
        <Link className="link" href={runs}>
          {plural(failure.runsHit, "run")} since {failure.firstBuild ?? formatDate(failure.firstSeen)}
        </Link>
      )}
      <BugLink failure={failure} />
    </span>
  );
}

function FindingList({ run, findings }: { run: Run; findings: Finding[] }): ReactNode {
  return (
    <ul className="flex flex-col gap-1">
      {findings.map((finding) => (
        <li
          key={`${finding.signature} ${finding.file} ${finding.line}`}
          className="flex flex-wrap items-baseline gap-x-3 text-xs"
        >
          <span className="shrink-0 text-right text-muted tabular-nums sm:w-14">{formatCount(finding.count)} ×</span>
          <span
            title={finding.message}
            className="line-clamp-2 min-w-0 flex-1 basis-48 font-mono [overflow-wrap:anywhere]"
          >
            {finding.message}
          </span>
          {finding.severity !== "fatal" && (
            <Badge tone={TONES[finding.severity]}>{capitalised(finding.severity)}</Badge>
          )}
          <Link className="link" href={logLink(run.id, finding.file, finding.line)}>
            {finding.worker ?? baseName(finding.file)}:{finding.line}
            {finding.alsoIn.length > 0 && ` and ${plural(finding.alsoIn.length, "other log")}`}
          </Link>
        </li>
      ))}
    </ul>
  );
}

function Fold({ summary, children }: { summary: string; children: ReactNode }): ReactNode {
  return (
    <details>
      <summary className="w-fit text-muted text-xs hover:text-ink">{summary}</summary>
      <div className="mt-2">{children}</div>
    </details>
  );
}

/** The harness's scans are blunt, so what they match is told apart from the diagnosis. */
function HarnessScan({ run }: { run: Run }): ReactNode {
  const hits = uniqBy(run.harnessHits, ({ list }) => list);
  const matched = hits
    .map(({ list, match, file, line }) => `its ${list} list matches "${match}" (${baseName(file)}:${line})`)
    .join("; ");
  return (
    <p className="text-muted text-xs [overflow-wrap:anywhere]">
      TensorRT-LLM's own log scan: {matched || "none of its three lists matches anything here"}.
    </p>
  );
}

function Cause({ run, finding }: { run: Run; finding: Finding }): ReactNode {
  const where = [
    finding.worker,
    finding.rank === null ? null : `rank ${finding.rank}`,
    finding.time,
    finding.count > 1 ? `${formatCount(finding.count)} times` : null,
  ].filter(isPresent);
  const frames = finding.traceback?.split("\n") ?? [];
  return (
    <>
      <div className="flex flex-wrap items-start justify-between gap-3 border-bad border-l-2 pl-3">
        <div className="min-w-0 flex-1 basis-64">
          <p className="font-medium font-mono [overflow-wrap:anywhere]">{finding.message}</p>
          <p className="text-muted text-xs">{where.join(" · ")}</p>
        </div>
        <Link className={buttonClass()} href={logLink(run.id, finding.file, finding.line)}>
          <span className="max-w-64 truncate">
            Open {baseName(finding.file)} at line {formatCount(finding.line)}
          </span>
        </Link>
      </div>
      {frames.length > 0 && <Code>{frames.slice(-TRACEBACK_TAIL).join("\n")}</Code>}
      {frames.length > TRACEBACK_TAIL + 1 && (
        <Fold summary="Whole traceback">
          <Code copyable>{frames.join("\n")}</Code>
        </Fold>
      )}
    </>
  );
}

/** Why the server died: the initiating error, with its symptoms folded under it. */
export function Diagnosis({ run }: { run: Run }): ReactNode {
  const [first, ...rest] = run.findings;
  if (first?.severity !== "fatal") return null;
  const isCause = first.role === "cause";
  return (
    <Card
      title={isCause ? "Cause" : "The cause is not in these logs"}
      note={!isCause && "They hold only what followed from it. This is the first symptom."}
      actions={<Seen run={run} />}
    >
      <div className="flex flex-col gap-3">
        <Cause run={run} finding={first} />
        {rest.length > 0 && (
          <div>
            <h3 className="mb-1 font-medium text-muted text-xs">Symptoms and other findings</h3>
            <FindingList run={run} findings={rest.slice(0, SHOWN_UNDER_CAUSE)} />
          </div>
        )}
        {rest.length > SHOWN_UNDER_CAUSE && (
          <Fold summary={`${rest.length - SHOWN_UNDER_CAUSE} more`}>
            <FindingList run={run} findings={rest.slice(SHOWN_UNDER_CAUSE)} />
          </Fold>
        )}
        <HarnessScan run={run} />
      </div>
    </Card>
  );
}

export function LesserFindings({ run }: { run: Run }): ReactNode {
  if (run.findings[0]?.severity === "fatal" || run.findings.length + run.harnessHits.length === 0) return null;
  return (
    <Card title="In the logs" note="Nothing here is fatal." actions={<Seen run={run} />}>
      <div className="flex flex-col gap-3">
        <FindingList run={run} findings={run.findings} />
        <HarnessScan run={run} />
      </div>
    </Card>
  );
}
