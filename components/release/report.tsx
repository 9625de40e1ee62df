"use client";

import { Info } from "lucide-react";
import type { ReactNode } from "react";
import { withoutSharedStart } from "@/components/ui/differences";
import { FilterBar, Select } from "@/components/ui/filters";
import { PartialList } from "@/components/ui/folded";
import { hardwareColumn } from "@/components/ui/hardware";
import { Card } from "@/components/ui/page";
import { Empty } from "@/components/ui/states";
import { Badge, Notice } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { cleared } from "@/lib/client/filters";
import type { ComparedCase, Comparison, ExcusedCase } from "@/lib/domain/release/comparison";
import type { Review } from "@/lib/domain/release/review";
import { formatCount, plural } from "@/lib/util/display";
import { CaseList } from "./case-list";
import { AccuracyChart, ChangeChart } from "./charts";
import { CoverageCard, NoCoverage } from "./coverage";
import { Curves } from "./curves";
import { STATUSES, WAIVED } from "./looks";
import { Means } from "./means";
import { FILTERS, type ReviewViewState } from "./review-view";

const STATUS_NAMES = { ...STATUSES, waived: WAIVED, "needs-baseline": { label: "Needs a baseline" } };

const EXCUSES = { retired: "Retired", "not-applicable": "Not applicable", overwritten: "Overwritten" };
const EXCUSED_COLUMNS: Column<ExcusedCase>[] = [
  { header: "Why", bare: true, cell: ({ why }) => <Badge tone="neutral">{EXCUSES[why]}</Badge> },
  hardwareColumn(({ hardware }) => hardware),
  {
    header: "Case",
    wide: true,
    cell: ({ title, detail, reason }) => (
      <>
        <span className="font-medium">{title}</span> <span className="text-muted">{detail}</span>
        <div className="text-muted text-xs">{reason}</div>
      </>
    ),
  },
];

const setting = (value: string | null): ReactNode => (
  <span className="block min-w-32 whitespace-normal font-mono text-xs leading-5 [overflow-wrap:anywhere]">
    {value ?? "unset"}
  </span>
);
const DIFFERENCE_COLUMNS: Column<Comparison["differences"][number]>[] = [
  {
    header: "What",
    cell: ({ key }) => (
      <>
        <span className="inline-block w-24 text-muted">{key.startsWith("profile.") ? "Setting" : "Environment"}</span>
        {key.replace(/^(?:profile|env)\./, "")}
      </>
    ),
  },
  { header: "Base", cell: ({ base }) => setting(base) },
  { header: "Head", cell: ({ head }) => setting(head) },
  { header: "Cases", numeric: true, cell: ({ cases }) => formatCount(cases) },
];

function Remarks({ review: { gaps, notes }, gapActions }: Pick<ReportProps, "review" | "gapActions">): ReactNode {
  return (
    <>
      {gaps.length > 0 && (
        <Notice tone="warn">
          {gaps.join(". ")}. {gapActions}
        </Notice>
      )}
      {notes.length > 0 && (
        <Notice tone="neutral" icon={Info}>
          {notes.join(". ")}.
        </Notice>
      )}
    </>
  );
}

function HowToGetABaseline({ base }: Pick<Comparison, "base">): ReactNode {
  return (
    <p className="border-b bg-accent/5 px-4 py-3">
      A new model's first run, or a run with changed serving settings, has nothing to be held against.{" "}
      {base.kind === "branch" ? (
        `It gets a reference once branch ${base.name} has run it.`
      ) : (
        <WaysToABaseline base={base} />
      )}
    </p>
  );
}

function WaysToABaseline({ base }: Pick<Comparison, "base">): ReactNode {
  return (
    <>
      {base.kind === "baseline"
        ? `Check its numbers, then choose Add to baseline: they become its reference in a new revision of ${base.name}.`
        : "Check its numbers, then freeze this build as a baseline, or choose a baseline as the base and add the case to it."}{" "}
      Promoting the build at its sign-off takes in all such cases at once.
    </>
  );
}

interface ReportProps {
  review: Review;
  view: ReviewViewState;
  /** Without it, the report is a record: nothing in it can be changed. */
  actionsOf?(of: ComparedCase): ReactNode;
  gapActions?: ReactNode;
}

function Cases({ review: { cases, caseCount, offered, base }, view, actionsOf }: ReportProps): ReactNode {
  const { filters, set } = view;
  const counts: Record<string, number> = offered.statuses;
  const statuses = Object.entries(STATUS_NAMES)
    .filter(([value]) => counts[value] || value === filters.status)
    .map(([value, { label }]) => ({ value, label: `${label} (${counts[value]})` }));
  const filtered = FILTERS.some((name) => filters[name]);
  return (
    <Card
      flush
      title={filtered ? `${formatCount(cases.total)} of ${plural(caseCount, "case")}` : "Cases"}
      note={filtered ? "The verdict above is still of all of them" : `${plural(caseCount, "case")}, worst first`}
      actions={
        <FilterBar onClear={filtered && (() => set(cleared(FILTERS)))}>
          <Select label="Status" value={filters.status} options={statuses} onChange={(status) => set({ status })} />
          <Select
            label="Hardware"
            value={filters.hardware}
            options={offered.hardware}
            onChange={(hardware) => set({ hardware })}
          />
          <Select label="Model" value={filters.model} options={offered.models} onChange={(model) => set({ model })} />
          <Select label="Kind" value={filters.kind} options={[]} onChange={(kind) => set({ kind })} />
        </FilterBar>
      }
    >
      {filters.status === "needs-baseline" && actionsOf && <HowToGetABaseline base={base} />}
      {cases.total === 0 && <Empty title={filtered ? "No case matches these filters" : "There are no cases"} />}
      <PartialList part={cases} rest="unchanged" onMore={(count) => view.showMore("moreCases", count)}>
        {(shown) => <CaseList cases={shown} actionsOf={actionsOf} />}
      </PartialList>
    </Card>
  );
}

/** The evidence under a verdict. */
export function Report(props: ReportProps): ReactNode {
  const { review, view, gapActions } = props;
  const { coverage, differences, excused } = review;
  return (
    <>
      <Remarks review={review} gapActions={gapActions} />
      <Means review={review} view={view} />
      <Cases {...props} />
      {coverage ? (
        <CoverageCard coverage={coverage} onMore={(count) => view.showMore("moreTests", count)} />
      ) : (
        review.base.kind !== "branch" && <NoCoverage />
      )}
      <ChangeChart review={review} view={view} />
      <AccuracyChart scores={review.scores} />
      <Curves review={review} onMore={(count) => view.showMore("moreCurves", count)} />
      {differences.total > 0 && (
        <Card flush title="What differs" note="Settings and environment, where both sides recorded them">
          <PartialList part={differences} onMore={(count) => view.showMore("moreDifferences", count)}>
            {(shown) => (
              <Table
                label="What differs"
                columns={DIFFERENCE_COLUMNS}
                rows={shown.map((each) => ({ ...each, ...withoutSharedStart(each) }))}
                keyOf={(_row, index) => String(index)}
              />
            )}
          </PartialList>
        </Card>
      )}
      {excused.total > 0 && (
        <Card flush title="Not asked for" note="These have no result on one side, and block nothing">
          <PartialList part={excused} onMore={(count) => view.showMore("moreExcused", count)}>
            {(shown) => <Table label="Not asked for" columns={EXCUSED_COLUMNS} rows={shown} keyOf={({ key }) => key} />}
          </PartialList>
        </Card>
      )}
    </>
  );
}
