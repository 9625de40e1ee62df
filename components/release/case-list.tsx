"use client";

import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ReasonLine } from "@/components/explanation/reason-line";
import { CompareLink } from "@/components/run-comparison/compare-link";
import { Differences } from "@/components/ui/differences";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Facts, OutsideLink } from "@/components/ui/page";
import { LookBadge, TONE_TEXT } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { caseLink, runLink } from "@/lib/client/links";
import type { ComparedCase, ComparedMetric } from "@/lib/domain/release/comparison";
import { comparedInfo, formatMetric, mostMoved, wideLimitOf } from "@/lib/domain/release/comparison-terms";
import { formatChange, formatDate, formatPercent } from "@/lib/util/display";
import { STATUSES, WAIVED } from "./looks";

const MOST_RUN_LINKS = 8;

function Change({ of }: { of: ComparedMetric }): ReactNode {
  const moved = of.status !== "steady";
  return (
    <span className={clsx("tabular-nums", moved && ["font-medium", TONE_TEXT[STATUSES[of.status].tone]])}>
      {formatChange(of.change)}
    </span>
  );
}

const METRIC_COLUMNS: Column<ComparedMetric>[] = [
  {
    header: "Metric",
    cell: ({ metric }) => (
      <>
        {comparedInfo(metric).label} <span className="text-muted">{comparedInfo(metric).unit}</span>
      </>
    ),
  },
  { header: "Base", numeric: true, cell: ({ metric, base }) => formatMetric(metric, base) },
  { header: "Head", numeric: true, cell: ({ metric, head }) => formatMetric(metric, head) },
  { header: "Change", numeric: true, cell: (each) => <Change of={each} /> },
  { header: "Noise limit", numeric: true, cell: ({ limit }) => `±${formatPercent(limit)}` },
  { header: "Status", bare: true, cell: ({ status }) => <LookBadge look={STATUSES[status]} /> },
];

function runLinks(ids: string[]): ReactNode {
  if (ids.length === 0) return null;
  return (
    <span className="flex flex-wrap gap-x-3">
      {ids.slice(0, MOST_RUN_LINKS).map((id) => (
        <Link key={id} href={runLink(id)} className="link font-mono text-xs leading-5">
          {id.slice(0, 8)}
        </Link>
      ))}
      {ids.length > MOST_RUN_LINKS && `and ${ids.length - MOST_RUN_LINKS} more`}
    </span>
  );
}

function Evidence({ of }: { of: ComparedCase }): ReactNode {
  const [base, head] = [of.explanation?.base ?? of.baseRunIds.at(-1), of.explanation?.head ?? of.headRunIds[0]];
  const sideBySide =
    base && head && base !== head ? <CompareLink ids={[base, head]}>Compare the runs</CompareLink> : null;
  const history = of.caseId && (
    <Link href={caseLink(of.caseId)} className="link">
      Every run of this case
    </Link>
  );
  return (
    <div className="grid items-start gap-4 border-t border-dashed bg-page/60 p-4 xl:grid-cols-2">
      {of.metrics.length > 0 && (
        <div className="min-w-0 overflow-hidden rounded-md border bg-surface">
          <Table
            label={`Metrics of ${of.label}`}
            columns={METRIC_COLUMNS}
            rows={of.metrics}
            keyOf={({ metric }) => metric}
          />
        </div>
      )}
      <Facts
        facts={[
          ["Also", of.reasons.length > 1 ? of.reasons.slice(1).map((reason) => <p key={reason}>{reason}.</p>) : null],
          ["Test", of.test],
          ["Base runs", runLinks(of.baseRunIds)],
          ["Head runs", runLinks(of.headRunIds)],
          [
            "What differs",
            of.differences.length > 0 ? <Differences key="differences" differences={of.differences} most={12} /> : null,
          ],
          ["Side by side", sideBySide],
          ["History", history],
        ]}
      />
    </div>
  );
}

function WaiverLine({ of: { waiver, waived, reasons } }: { of: ComparedCase }): ReactNode {
  if (!waiver) return null;
  return (
    <p className={clsx("text-xs", waived ? "text-muted" : "text-warn")}>
      {waived
        ? `Waived until ${formatDate(waiver.expiresAt)}, owned by ${waiver.owner}: ${waiver.reason}`
        : reasons.length > 1 && reasons.at(-1)}{" "}
      {waiver.bug && <OutsideLink href={waiver.bug} />}
    </p>
  );
}

function SteadyLine({ of }: { of: ComparedCase }): ReactNode {
  const [moved, wide] = [mostMoved(of), wideLimitOf(of)];
  if (wide)
    return (
      <p className="text-muted">
        {comparedInfo(wide.metric).label} {formatChange(wide.change)}, within{" "}
        <span className="text-warn">a wide limit of {formatPercent(wide.limit)}</span>. A smaller loss would not show.
      </p>
    );
  return (
    <p className="text-muted">
      {moved
        ? `Within noise. ${comparedInfo(moved.metric).label} came closest, at ${formatChange(moved.change)}.`
        : "It passed, and has no numbers to compare."}
    </p>
  );
}

function CaseRow({ of, actions }: { of: ComparedCase; actions?: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  const runId = of.headRunIds[0] ?? of.baseRunIds[0];
  const look =
    of.status === "new" && of.effect !== "none" ? { ...STATUSES.new, tone: "warn" as const } : STATUSES[of.status];
  return (
    <li aria-label={of.label} className="break-inside-avoid not-first:border-t">
      <div className="flex flex-wrap items-start gap-x-3 gap-y-1.5 px-4 py-2.5">
        <div className="flex gap-1 sm:w-28 sm:flex-col sm:items-start">
          <LookBadge look={of.waived ? { ...look, tone: "neutral" } : look} />
          {of.waived && <LookBadge look={WAIVED} />}
        </div>
        <div className="sm:w-20">
          {of.hardware || of.caseId ? <HardwareName name={of.hardware} /> : <span className="text-muted">Any</span>}
        </div>
        <div className="grid min-w-0 flex-1 basis-64 gap-x-5 [overflow-wrap:anywhere] xl:grid-cols-2">
          <div>
            {runId ? (
              <Link href={runLink(runId)} className="font-medium hover:text-accent hover:underline">
                {of.title}
              </Link>
            ) : (
              <span className="font-medium">{of.title}</span>
            )}
            <div className="text-muted text-xs">{of.detail}</div>
          </div>
          <div>
            {of.reasons[0] ? <p>{of.reasons[0]}.</p> : <SteadyLine of={of} />}
            <ReasonLine reason={of.explanation} />
            <WaiverLine of={of} />
          </div>
        </div>
        <div
          className={clsx(
            "-my-1 ml-auto flex items-center justify-end gap-1.5 print:hidden",
            actions !== undefined && "xl:w-56",
          )}
        >
          {actions}
          <button
            type="button"
            aria-expanded={open}
            aria-label="Evidence"
            onClick={() => setOpen(!open)}
            className="-mr-1.5 grid size-7 place-items-center rounded-md text-muted hover:bg-raised hover:text-ink"
          >
            <ChevronRight size={15} className={clsx("transition-transform", open && "rotate-90")} aria-hidden />
          </button>
        </div>
      </div>
      {open && <Evidence of={of} />}
    </li>
  );
}

export function CaseList({
  cases,
  actionsOf,
}: {
  cases: ComparedCase[];
  actionsOf?(of: ComparedCase): ReactNode;
}): ReactNode {
  return (
    <ul aria-label="Cases">
      {cases.map((each) => (
        <CaseRow key={each.key} of={each} actions={actionsOf?.(each)} />
      ))}
    </ul>
  );
}
