"use client";

import { partition, uniqBy } from "es-toolkit";
import { ChevronRight, Info } from "lucide-react";
import { type ReactNode, useState } from "react";
import { NarrowedLine } from "@/components/bisect/bisection";
import { ExplanationCard } from "@/components/explanation/explanation-card";
import { ReasonLine } from "@/components/explanation/reason-line";
import { CompareLink } from "@/components/run-comparison/compare-link";
import { Decision, type Scope } from "@/components/triage/decision";
import { NoteList, NotesInShort } from "@/components/triage/notes";
import { CaseName } from "@/components/ui/case-name";
import { Differences } from "@/components/ui/differences";
import { hardwareColumn } from "@/components/ui/hardware";
import { Card } from "@/components/ui/page";
import { Empty, Skeleton } from "@/components/ui/states";
import { Notice } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { useApi } from "@/lib/client/api";
import { caseLink } from "@/lib/client/links";
import type { RegressedCase, TriageItem } from "@/lib/domain/regressions/trends";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { describeDifference } from "@/lib/domain/runs/serving-settings";
import { formatChange, formatCount, formatDate, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import { StateBadge } from "./badges";
import { describeSettings } from "./case-headline";
import { BuildLink, CommitRange } from "./first-bad-build";

const MOST_METRICS = 4;
/** Of a regression, while it is closed and once it is opened. */
export const FIRST_CASES = 1;
const MOST_CASES = 200;

/** While a case is still worse, the metrics that are back are named apart, so that none is read as worse. */
function MetricChanges({ of: { metrics, state } }: { of: RegressedCase }): ReactNode {
  const [back, worse] = partition(metrics, ({ recovered }) => recovered && state !== "recovered");
  const shown = worse
    .toSorted((a, b) => Number(b.metric === "output_throughput") - Number(a.metric === "output_throughput"))
    .slice(0, worse.length > MOST_METRICS ? MOST_METRICS - 1 : undefined);
  return (
    <ul className="text-xs leading-5">
      {shown.map(({ metric, change }) => (
        <li key={metric} className="flex justify-between gap-3">
          <span className="text-muted">{metricInfo(metric).label}</span>
          <span className="font-medium tabular-nums">{formatChange(change)}</span>
        </li>
      ))}
      {worse.length > shown.length && <li className="text-muted">and {worse.length - shown.length} more</li>}
      {back.length > 0 && (
        <li className="max-w-56 whitespace-normal text-muted">
          Recovered: {listInWords(back.map(({ metric }) => metricInfo(metric).label))}
        </li>
      )}
    </ul>
  );
}

const COLUMNS: Column<RegressedCase>[] = [
  {
    header: "Case",
    wide: true,
    cell: (each) => (
      <CaseName
        of={each.case}
        href={caseLink(each.case.id, { metric: each.metrics[0]?.metric, run: each.firstBad.runId })}
      />
    ),
  },
  hardwareColumn((each) => each.case.hardware),
  { header: "Change", cell: (each) => <MetricChanges of={each} /> },
  {
    header: "Last good and first bad",
    cell: (each) => (
      <>
        <BuildLink run={each.lastGood} /> → <BuildLink run={each.firstBad} />
        <div className="flex gap-3 text-xs">
          {each.firstBad.commit && (
            <span>
              <CommitRange of={each} />
            </span>
          )}
          <CompareLink ids={[each.lastGood?.runId, each.firstBad.runId]}>Compare the runs</CompareLink>
        </div>
      </>
    ),
  },
  {
    header: "Since then",
    cell: ({ recoveredIn, recoveredWith, runsSince, confirmed }) =>
      recoveredIn ? (
        <>
          Back in <BuildLink run={recoveredIn} />
          {recoveredWith.length > 0 && (
            <div className="max-w-64 whitespace-normal text-muted text-xs">with {describeSettings(recoveredWith)}</div>
          )}
        </>
      ) : (
        <span className="text-muted">
          {runsSince === 0 ? "Not run again" : `Still worse after ${plural(runsSince, "run")}`}
          {!confirmed && <span className="block text-xs">It may be a blip</span>}
        </span>
      ),
  },
];

/** As the summary is, this is of the worst case. The table gives each case its own builds. */
function between({ build, startedAt, cases }: TriageItem): string {
  const [lastGood, firstBad] = [cases[0]?.lastGood?.build, build ?? formatDate(startedAt)];
  return lastGood ? `${lastGood} → ${firstBad}` : `Began in ${firstBad}`;
}

/** What may be a blip, or was taken for one, asks for no attention. */
const isQuiet = ({ state, confirmed }: TriageItem): boolean => state === "dismissed" || !confirmed;

function Regression({
  item: listed,
  startsOpen,
  scope,
}: {
  item: TriageItem;
  startsOpen: boolean;
  scope: Scope;
}): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  const hasMore = listed.caseCount > listed.cases.length;
  const whole = useApi("/regressions", {
    query: { ...scope, id: listed.id, cases: MOST_CASES },
    enabled: open && hasMore,
  });
  const item = (hasMore && !whole.isPlaceholderData && whole.data?.items[0]) || listed;
  const differences = uniqBy(
    item.cases.flatMap((each) => each.differences),
    describeDifference,
  );
  return (
    <details
      open={open}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
      className="group rounded-lg border bg-surface"
    >
      <summary className="flex list-none flex-wrap items-start gap-x-3 gap-y-1 rounded-lg px-4 py-3 -outline-offset-2 hover:bg-raised/50">
        <ChevronRight size={14} className="mt-[3px] shrink-0 text-muted group-open:rotate-90" aria-hidden />
        <span className="w-28 shrink-0">
          <StateBadge state={item.state} confirmed={item.confirmed} />
        </span>
        <div className="min-w-0 flex-1 basis-64 [overflow-wrap:anywhere]">
          <div className={isQuiet(item) ? "text-muted" : "font-medium"}>{item.summary}</div>
          <div className="text-muted text-xs">{item.subject}</div>
          {differences.length > 0 && <Differences differences={differences} most={2} />}
          {(open || !isQuiet(item)) && <ReasonLine reason={item.explanation} unlinked />}
          {item.narrowed && (
            <div className="text-xs">
              <NarrowedLine narrowed={item.narrowed} />
            </div>
          )}
          <NotesInShort item={item} />
        </div>
        <span className="text-xs leading-5 [overflow-wrap:anywhere] sm:text-right">
          {between(item)}
          <span className="block text-muted">
            {item.size < 10 ? item.size.toFixed(1) : formatCount(item.size)}× its noise limit
          </span>
        </span>
      </summary>
      <div className="border-t">
        <Table
          label={`Cases of ${item.build ?? item.id}, ${item.state}`}
          columns={COLUMNS}
          rows={item.cases}
          keyOf={(each) => each.firstBad.runId}
        />
      </div>
      {item.caseCount > item.cases.length && (
        <p aria-busy={whole.isFetching} className="border-t px-4 py-2 text-muted">
          {whole.isFetching
            ? `Loading its ${plural(item.caseCount, "case")}…`
            : (whole.error?.message ??
              `These are the worst ${item.cases.length} of ${plural(item.caseCount, "case")}. Filter to see others.`)}
        </p>
      )}
      {open && item.explanation && (
        <div className="border-t px-4 py-3">
          <ExplanationCard
            bare
            base={item.explanation.base}
            head={item.explanation.head}
            regressed={item.cases[0]?.metrics.map(({ metric }) => metric)}
          />
        </div>
      )}
      <NoteList notes={item.notes} />
      <Decision item={item} scope={scope} />
    </details>
  );
}

export function TriageList({
  items,
  chosen,
  scope,
}: {
  items: TriageItem[];
  chosen: string | null;
  scope: Scope;
}): ReactNode {
  // A link's regression comes first, from whichever page it is on.
  const listed = items.find(({ id }) => id === chosen);
  const elsewhere = chosen !== null && !listed;
  const fetched = useApi("/regressions", { query: { ...scope, id: chosen, cases: FIRST_CASES }, enabled: elsewhere });
  // An older link finds its regression under the id that it has now.
  const linked = listed ?? (elsewhere && !fetched.isPlaceholderData ? fetched.data?.items[0] : undefined);
  if (elsewhere && !linked && fetched.isFetching && !fetched.isFetched) return <Skeleton height={480} />;
  const shown = linked ? [linked, ...items.filter(({ id }) => id !== linked.id)] : items;
  if (shown.length === 0)
    return (
      <Card>
        <Empty title="No regressions">
          A run that is worse than its case's history, by more than that case's noise, appears here.
        </Empty>
      </Card>
    );
  return (
    <div className="flex flex-col gap-2">
      {chosen && !linked && (
        <Notice tone="neutral" icon={Info}>
          {fetched.error?.message ?? "The regression that this link names is not among those that match the filters."}
        </Notice>
      )}
      {shown.map((item, index) => (
        <Regression
          key={item.id}
          item={item}
          startsOpen={index === 0 && (item === linked || shown.length === 1 || !isQuiet(item))}
          scope={scope}
        />
      ))}
    </div>
  );
}
