"use client";

import { pick, sumBy } from "es-toolkit";
import type { ReactNode } from "react";
import { CaseName } from "@/components/ui/case-name";
import { FacetFilters } from "@/components/ui/facet-filters";
import { FilterBar, InputFilter } from "@/components/ui/filters";
import { HardwareName, hardwareColumn } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { PagedTable } from "@/components/ui/paged-table";
import { Empty, Loaded, NO_RUNS } from "@/components/ui/states";
import { Badge, LookBadge } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { useApi } from "@/lib/client/api";
import { cleared, useFilters } from "@/lib/client/filters";
import { runLink, runsLink } from "@/lib/client/links";
import { useBoard } from "@/lib/client/session";
import type { List } from "@/lib/domain/api/queries";
import type { Failure, FlakyCase } from "@/lib/domain/failures/failures";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import { formatCount, formatDate, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import { BugLink } from "./bug-link";
import { FAILURE_LOOKS } from "./looks";

const MENUS = ["model", "hardware", "branch"] as const;
const FILTERS = [...MENUS, "branchRole", "from"] as const;
const STATE = [...FILTERS, "cursor"] as const;
const ROWS_A_PAGE = 20;

const FAILURE_COLUMNS: Column<Failure>[] = [
  { header: "Status", bare: true, cell: ({ status }) => <LookBadge look={FAILURE_LOOKS[status]} /> },
  {
    header: "Failure",
    wide: true,
    cell: ({ message, lastRunId, models, severity, causeKnown }) => (
      <>
        <Link
          href={runLink(lastRunId)}
          className="line-clamp-4 font-mono text-xs leading-5 hover:text-accent hover:underline"
        >
          {message}
        </Link>
        <div className="flex flex-wrap items-center gap-2 text-muted text-xs">
          {severity === "fatal" ? (
            !causeKnown && <Badge tone="warn">Symptom only</Badge>
          ) : (
            <Badge tone="neutral">Not fatal</Badge>
          )}
          {listInWords(models)}
        </div>
      </>
    ),
  },
  {
    header: "Hardware",
    bare: true,
    cell: ({ hardware }) => (
      <span className="flex flex-col">
        {hardware.toSorted(compareHardware).map((name) => (
          <HardwareName key={name} name={name} />
        ))}
      </span>
    ),
  },
  {
    header: "Runs hit",
    unit: "since first seen",
    numeric: true,
    cell: ({ filter, runsHit, runsMade }) => (
      <Link className="link" href={runsLink(filter)}>
        {formatCount(runsHit)} of {formatCount(runsMade)}
      </Link>
    ),
  },
  {
    header: "First seen",
    cell: ({ firstSeen, firstBuild, firstRunId }) => (
      <>
        <Link href={runLink(firstRunId)} className="hover:text-accent hover:underline">
          {formatDate(firstSeen)}
        </Link>
        <div className="max-w-40 truncate text-muted text-xs">{firstBuild}</div>
      </>
    ),
  },
  { header: "Last seen", cell: ({ lastSeen }) => formatDate(lastSeen) },
  { header: "Bug", cell: (failure) => <BugLink failure={failure} /> },
];

const FLAKY_COLUMNS: Column<FlakyCase>[] = [
  {
    header: "Case",
    wide: true,
    cell: (flaky) => (
      <CaseName
        of={flaky.case}
        href={runsLink({
          caseId: flaky.case.id,
          build: flaky.build,
          branch: flaky.branch,
          verdict: "pass,fail",
          countsFor: "tally",
        })}
      />
    ),
  },
  hardwareColumn((flaky) => flaky.case.hardware),
  { header: "Build", cell: ({ build }) => build },
  { header: "Passed", numeric: true, cell: ({ passed }) => passed },
  { header: "Failed", numeric: true, cell: ({ failed }) => failed },
];

function answerOf({ items, nextCursor }: List<Failure>): string {
  const fatal = items.filter(({ severity }) => severity === "fatal");
  const unlinked = fatal.filter(({ bug }) => !bug).length;
  if (fatal.length === 0) return "No run that counts has a fatal finding in its logs";
  // The rest are on later pages, so nothing can be summed.
  if (nextCursor && fatal.length === items.length) return `At least ${plural(fatal.length, "kind")} of fatal failure`;
  const runs = plural(
    sumBy(fatal, ({ runsHit }) => runsHit),
    "run",
  );
  return `${plural(fatal.length, "kind")} of fatal failure in ${runs}${unlinked > 0 ? `, ${unlinked} with no bug linked` : ""}`;
}

export function FailuresPage(): ReactNode {
  const [state, setState] = useFilters(STATE);
  const empty = useBoard().data?.empty;
  const filters = pick(state, FILTERS);
  const set = (changes: Partial<typeof state>): void => setState({ ...changes, cursor: null });
  const failures = useApi("/failures", { query: { ...state, limit: ROWS_A_PAGE } });
  const flaky = useApi("/flaky-cases", { query: filters });
  return (
    <>
      <PageHeader
        title="Failures"
        answer={empty ? NO_RUNS : state.cursor ? "Earlier failures" : failures.data && answerOf(failures.data)}
        detail="Each run's most telling log finding, grouped whatever its ids, addresses, ranks and times. A failure is known once a bug is linked."
      />
      <FilterBar hidden={empty} onClear={Object.values(filters).some(Boolean) && (() => set(cleared(FILTERS)))}>
        <FacetFilters names={MENUS} values={state} onChange={set} scope={filters} usualBranches="Main and releases" />
        <InputFilter label="From" type="date" value={state.from} onChange={(from) => set({ from })} />
      </FilterBar>
      <PagedTable query={failures} label="Failures" columns={FAILURE_COLUMNS} keyOf={({ signature }) => signature}>
        <Empty upload={empty} title="No failures in the logs">
          Only runs posted with their server logs can appear here. A run can fail other gates too: see{" "}
          <Link className="link" href={runsLink({ ...filters, verdict: "fail" })}>
            failed runs
          </Link>
          .
        </Empty>
      </PagedTable>
      <Loaded query={flaky} height={96}>
        {({ items, nextCursor }) => (
          <Card
            flush
            title="Flaky cases"
            note={`${nextCursor ? `The latest ${items.length} cases` : "Cases"} in which a test both passed and failed on one build.`}
          >
            {items.length > 0 ? (
              <Table
                label="Flaky cases"
                columns={FLAKY_COLUMNS}
                rows={items}
                keyOf={(each) => each.case.id + each.build + each.branch}
              />
            ) : (
              <p className="px-4 py-3 text-muted">None has been seen.</p>
            )}
          </Card>
        )}
      </Loaded>
    </>
  );
}
