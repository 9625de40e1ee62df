"use client";

import { Info } from "lucide-react";
import type { ReactNode } from "react";
import { withoutSharedStart } from "@/components/ui/differences";
import { FilterBar, Select } from "@/components/ui/filters";
import { Folded } from "@/components/ui/folded";
import { hardwareColumn } from "@/components/ui/hardware";
import { Card } from "@/components/ui/page";
import { Empty } from "@/components/ui/states";
import { Badge, Notice } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { cleared, useFilters } from "@/lib/client/filters";
import { isPresent, unique } from "@/lib/domain/collections";
import type { ComparedCase, Comparison, ExcusedCase } from "@/lib/domain/comparison";
import { CASE_STATUSES } from "@/lib/domain/comparison-terms";
import { formatCount, plural } from "@/lib/domain/display";
import { compareHardware } from "@/lib/domain/hardware-order";
import { modelKey, normaliseHardware } from "@/lib/domain/names";
import { compareNaturally } from "@/lib/domain/text";
import { needsBaseline } from "./case-actions";
import { CaseList } from "./case-list";
import { AccuracyChart, ChangeChart } from "./charts";
import { CoverageCard, NoCoverage } from "./coverage";
import { Curves } from "./curves";
import { STATUSES } from "./looks";

const FILTERS = ["hardware", "model", "kind", "status"] as const;
const MOST_UNFOLDED = 25;

const EXTRA_STATUSES = [
  { value: "waived", label: "Waived", has: ({ waived }: ComparedCase) => waived },
  { value: "needs-baseline", label: "Needs a baseline", has: needsBaseline },
];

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

function Remarks({
  comparison: { gaps, notes },
  gapActions,
}: Pick<ReportProps, "comparison" | "gapActions">): ReactNode {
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
      A new model's first run, or a run under a changed serving profile, has nothing to be held against.{" "}
      {base.kind === "baseline"
        ? `Check its numbers, then choose Add to baseline: they become its reference in a new revision of ${base.name}.`
        : "Check its numbers, then freeze this build as a baseline, or choose a baseline as the base and add the case to it."}{" "}
      Promoting the build at its sign-off takes in all its sound cases at once.
    </p>
  );
}

interface ReportProps {
  comparison: Comparison;
  /** Without it, the report is a record: nothing in it can be changed, and nothing is folded. */
  actionsOf?(of: ComparedCase): ReactNode;
  gapActions?: ReactNode;
}

/** The evidence under a verdict. Its filters choose what is shown, and never change the verdict. */
export function Report({ comparison, actionsOf, gapActions }: ReportProps): ReactNode {
  const [filters, set] = useFilters(FILTERS);
  const { coverage, counts } = comparison;
  const onHardware = ({ hardware }: { hardware: string | null }): boolean =>
    !filters.hardware || hardware === null || filters.hardware.split(",").map(normaliseHardware).includes(hardware);
  const fits = (each: { hardware: string | null; model: string | null; kind?: string | null }): boolean =>
    onHardware(each) &&
    (!filters.model || modelKey(each.model ?? "") === modelKey(filters.model)) &&
    (!filters.kind || filters.kind.split(",").includes(each.kind ?? "perf"));
  const cases = comparison.cases.filter(fits);
  const extra = EXTRA_STATUSES.find(({ value }) => value === filters.status);
  const listed = cases.filter((each) => (extra ? extra.has(each) : !filters.status || filters.status === each.status));
  const isNotable = ({ status, waiver }: ComparedCase): boolean => status !== "steady" || waiver !== null;
  const notable = listed.filter(isNotable);
  const excused = comparison.excused.filter(fits);
  const valuesOf = (name: "hardware" | "model"): string[] =>
    unique(comparison.cases.map((each) => each[name]).filter(isPresent));
  const statuses = [
    ...CASE_STATUSES.filter((status) => counts[status] > 0).map((value) => ({
      value,
      label: `${STATUSES[value].label} (${counts[value]})`,
    })),
    ...EXTRA_STATUSES.flatMap(({ value, label, has }) => {
      const count = comparison.cases.filter(has).length;
      return count > 0 || value === filters.status ? [{ value, label: `${label} (${count})` }] : [];
    }),
  ];
  const filtered = FILTERS.some((name) => filters[name]);
  const unfolded = filters.status === "steady" ? MOST_UNFOLDED : Math.min(notable.length, MOST_UNFOLDED);
  const differences = comparison.differences.map((each) => ({ ...each, ...withoutSharedStart(each) }));
  return (
    <>
      <Remarks comparison={comparison} gapActions={gapActions} />
      <Card
        flush
        title={filtered ? `${formatCount(listed.length)} of ${plural(comparison.cases.length, "case")}` : "Cases"}
        note={filtered ? "The verdict above is still of all of them" : `${plural(cases.length, "case")}, worst first`}
        actions={
          <FilterBar onClear={filtered && (() => set(cleared(FILTERS)))}>
            <Select label="Status" value={filters.status} options={statuses} onChange={(status) => set({ status })} />
            <Select
              label="Hardware"
              value={filters.hardware}
              options={valuesOf("hardware").sort(compareHardware)}
              onChange={(hardware) => set({ hardware })}
            />
            <Select
              label="Model"
              value={filters.model}
              options={valuesOf("model").sort(compareNaturally)}
              onChange={(model) => set({ model })}
            />
            <Select label="Kind" value={filters.kind} options={[]} onChange={(kind) => set({ kind })} />
          </FilterBar>
        }
      >
        {filters.status === "needs-baseline" && actionsOf && <HowToGetABaseline base={comparison.base} />}
        {listed.length === 0 && <Empty title={filtered ? "No case matches these filters" : "There are no cases"} />}
        <Folded
          items={[...notable, ...listed.filter((each) => !isNotable(each))]}
          first={actionsOf ? unfolded : listed.length}
          rest={notable.length > MOST_UNFOLDED ? "more" : "unchanged"}
        >
          {(shown) => <CaseList cases={shown} actionsOf={actionsOf} />}
        </Folded>
      </Card>
      {coverage ? (
        <CoverageCard coverage={coverage} rows={coverage.tests.filter(onHardware)} unfolded={!actionsOf} />
      ) : (
        <NoCoverage />
      )}
      <ChangeChart cases={cases} />
      <AccuracyChart cases={cases} />
      <Curves curves={comparison.curves.filter(fits)} sides={comparison} />
      {differences.length > 0 && (
        <Card flush title="What differs" note="Settings and environment, where both sides recorded them">
          <Folded items={differences} first={actionsOf ? MOST_UNFOLDED : differences.length}>
            {(shown) => (
              <Table
                label="What differs"
                columns={DIFFERENCE_COLUMNS}
                rows={shown}
                keyOf={(_row, index) => String(index)}
              />
            )}
          </Folded>
        </Card>
      )}
      {excused.length > 0 && (
        <Card flush title="Not asked for" note="These have no result on one side, and block nothing">
          <Folded items={excused} first={actionsOf ? MOST_UNFOLDED : excused.length}>
            {(shown) => <Table label="Not asked for" columns={EXCUSED_COLUMNS} rows={shown} keyOf={({ key }) => key} />}
          </Folded>
        </Card>
      )}
    </>
  );
}
