"use client";

import { orderBy, partition, uniq } from "es-toolkit";
import type { ReactNode } from "react";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { PagedTable } from "@/components/ui/paged-table";
import type { Column, Sorting } from "@/components/ui/table";
import { send, useApi } from "@/lib/client/api";
import { runsLink } from "@/lib/client/links";
import type { QueryOf } from "@/lib/client/routes";
import { saveCsv } from "@/lib/client/save-file";
import { type Dimension, dimensionsIn, type Value } from "@/lib/domain/runs/dimensions";
import type { RunGroup } from "@/lib/domain/runs/table";
import { DASH, formatCount, plural } from "@/lib/util/display";
import { DIFFERING } from "./column-choice";
import { dimensionColumn } from "./run-columns";
import { keysOf, type RunsAddress } from "./runs-address";

const GROUPS_A_PAGE = 200;
const USUAL_MEASURES = "output_throughput,ttft.p50,tpot.p50,e2e.p50,score.value";

/** The columns that have a median worth taking. A load's concurrency and lengths are set, not measured. */
export function measuresOf({ columns, by }: RunsAddress): Dimension[] {
  return dimensionsIn(columns?.join() ?? USUAL_MEASURES).filter(
    ({ key, type, ofCase }) => type === "number" && !ofCase && !by.some((each) => each.key === key),
  );
}

function queryOf(address: RunsAddress, cursor?: string | null): QueryOf<"/run-groups"> {
  const { filters, by } = address;
  return { where: filters, by: keysOf(by), measures: keysOf(measuresOf(address)), limit: GROUPS_A_PAGE, cursor };
}

export async function exportGroups(address: RunsAddress): Promise<void> {
  const groups: RunGroup[] = [];
  let cursor: string | null = null;
  do {
    const query = queryOf(address, cursor);
    const page = await send("GET", "/run-groups", { query });
    groups.push(...page.items);
    cursor = page.nextCursor;
  } while (cursor);
  await saveCsv(
    "run-groups.csv",
    groups.map(({ group, runs, measured, configurations, medians }) => ({
      ...group,
      runs,
      runsInMedians: measured,
      configurationsInMedians: configurations,
      ...Object.fromEntries(Object.entries(medians).map(([key, value]) => [`median ${key}`, value])),
    })),
  );
}

function sorted(groups: RunGroup[], { key, descending }: Sorting): RunGroup[] {
  const valued = groups.map((row) => {
    const values: Partial<Record<string, Value>> = { runs: row.runs, ...row.group, ...row.medians };
    return { row, value: values[key] ?? null };
  });
  const [known, unknown] = partition(valued, ({ value }) => value !== null);
  return [...orderBy(known, ["value"], [descending ? "desc" : "asc"]), ...unknown].map(({ row }) => row);
}

interface RunGroupsProps {
  address: RunsAddress;
  cursor: string | undefined;
  sorting: Sorting;
  children: ReactNode;
}

export function RunGroups({ address, cursor, sorting, children }: RunGroupsProps): ReactNode {
  const query = useApi("/run-groups", { query: queryOf(address, cursor) });
  const measures = measuresOf(address);
  // The list that a group opens has the chosen measures, beside what tells its runs apart.
  const columns = address.columns && uniq([DIFFERING, ...address.columns]).join();
  // Sorting one page of several would pass its best off as the best of all.
  const isWhole = !cursor && !query.data?.nextCursor;
  const groupColumn = (dimension: Dimension): Column<RunGroup> => ({
    ...dimensionColumn(dimension, ({ group }) => group[dimension.key], "Not set"),
    numeric: false,
    ...(dimension.key === "hardware" && {
      cell: ({ group }) => <HardwareName name={group.hardware?.toString() ?? null} />,
    }),
  });
  const basis: Column<RunGroup> = {
    header: "Medians of",
    cell: ({ measured, configurations, medians }) =>
      Object.values(medians).every((median) => median === null) ? (
        DASH
      ) : (
        <span className="text-muted">
          {plural(measured, "run")}
          {configurations > 1 && `, ${formatCount(configurations)} configurations joined`}
        </span>
      ),
  };
  return (
    <>
      <PagedTable
        query={query}
        label="Groups of runs"
        columns={[
          ...address.by.map(groupColumn),
          {
            header: "Runs",
            numeric: true,
            sortKey: "runs",
            cell: ({ runs, filter }) => (
              <Link className="link" href={runsLink({ ...filter, columns })} aria-label={plural(runs, "run")}>
                {formatCount(runs)}
              </Link>
            ),
          },
          ...measures.map((each) => dimensionColumn<RunGroup>(each, ({ medians }) => medians[each.key])),
          ...(measures.length > 0 ? [basis] : []),
        ]}
        keyOf={({ group }) => JSON.stringify(group)}
        {...(isWhole && { sorting, arrange: (groups: RunGroup[]) => sorted(groups, sorting) })}
      >
        {children}
      </PagedTable>
      {measures.length > 0 && (
        <p className="text-muted text-xs">
          Metrics are medians. They leave out failed, invalid, shortened, excluded and trial runs, and those off main
          unless you choose a branch or a build.
        </p>
      )}
    </>
  );
}
