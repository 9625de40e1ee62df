"use client";

import { useMutation } from "@tanstack/react-query";
import { ChartScatter, Columns3, Download, Rows3, ShipWheel } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { exploreLink } from "@/components/explore/address";
import { RunningNow } from "@/components/live/running";
import { Button, buttonClass } from "@/components/ui/button";
import { FacetFilters } from "@/components/ui/facet-filters";
import { FilterBar, InputFilter, LinkedFilter } from "@/components/ui/filters";
import { ErrorLine } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page";
import { PagedTable } from "@/components/ui/paged-table";
import { useSelection, useTickColumn } from "@/components/ui/selection";
import { Empty, NO_RUNS } from "@/components/ui/states";
import { Notice } from "@/components/ui/status";
import type { Sorting } from "@/components/ui/table";
import { useApi } from "@/lib/client/api";
import { changeFilters, cleared, useFilters } from "@/lib/client/filters";
import { useBoard } from "@/lib/client/session";
import { comparisonPath } from "@/lib/domain/release/comparison-terms";
import { caseLabel } from "@/lib/domain/runs/case-label";
import { dimensionOf } from "@/lib/domain/runs/dimensions";
import { MOST_MATCHES_SOUGHT } from "@/lib/domain/search/most-matches";
import { formatTime, plural } from "@/lib/util/display";
import { capitalised, listInWords } from "@/lib/util/text";
import { AddFilter } from "./add-filter";
import { DIFFERING, firstOrderOf, hasOwnColumn, shownColumns, spelt } from "./column-choice";
import { ColumnNote } from "./column-note";
import { DimensionPicker } from "./dimension-picker";
import { isMeasured } from "./dimension-words";
import { ExportRuns } from "./export-runs";
import { runColumns } from "./run-columns";
import { exportGroups, measuresOf, RunGroups } from "./run-groups";
import { keysOf, MENUS, readAddress } from "./runs-address";
import { SelectedRuns } from "./selected-runs";

const set = (changes: Partial<Record<string, string | null>>): void => changeFilters({ ...changes, cursor: null });

const addressNow = (): ReturnType<typeof readAddress> =>
  readAddress(Object.fromEntries(new URLSearchParams(location.search)));

export function RunsPage(): ReactNode {
  const given: Partial<Record<string, string>> = Object.fromEntries(useSearchParams());
  const [state] = useFilters([...MENUS, "from", "to", "q"]);
  const empty = useBoard().data?.empty;
  const address = readAddress(given);
  const { filters, filterNames, chips, ignored, by } = address;
  const [filtered, grouped] = [filterNames.length > 0, by.length > 0];
  const listed = { where: filters, sort: address.sort, order: given.order };
  const countUpTo = state.q ? MOST_MATCHES_SOUGHT : undefined;
  const runs = useApi("/run-rows", {
    query: grouped
      ? { where: filters, limit: 1, countUpTo }
      : { ...listed, columns: keysOf(shownColumns(address)), usual: "true", cursor: given.cursor, countUpTo },
  });
  const columns = grouped ? measuresOf(address) : shownColumns(address, runs.data);
  const selection = useSelection(JSON.stringify([filters, grouped]));
  // Rows that are about to be replaced may not match the new filters.
  const shown = runs.isPlaceholderData ? undefined : runs.data;
  const ticks = useTickColumn(
    selection,
    shown?.items ?? [],
    (run) => `${caseLabel(run)}, ${formatTime(run.startedAt)}`,
  );
  const groupsExport = useMutation({ mutationFn: exportGroups });
  const [sort, descending] = [address.sort ?? (grouped ? "" : "startedAt"), given.order !== "asc"];
  const sorting: Sorting = {
    key: sort,
    descending,
    onSort: (key) => set({ sort: key, order: key === sort ? (descending ? "asc" : "desc") : firstOrderOf(key) }),
  };
  const unsorted = { sort: null, order: null };
  function choose(keys: string | null): void {
    const wanted = keys?.split(",").filter(Boolean);
    set({
      columns: wanted ? (grouped ? keys || "none" : spelt(wanted, address, runs.data)) : null,
      ...(columns.some(({ key }) => key === sort) && !wanted?.includes(sort) && unsorted),
    });
  }
  const unknownColumns =
    address.columns?.filter((key) => key !== DIFFERING && key !== "none" && !dimensionOf(key)) ?? [];
  const count = runs.data && `${runs.data.more ? "Over " : ""}${plural(runs.data.total, "run")}`;
  const none = filtered ? (
    <Empty title="No run matches these filters">Clear one of them to see more.</Empty>
  ) : (
    <Empty upload title="Nothing has been posted">
      Post a results folder from CI, or from here.
    </Empty>
  );
  return (
    <>
      <PageHeader
        title="Runs"
        answer={
          empty ? NO_RUNS : count && (filtered ? `${count} ${runs.data?.total === 1 ? "matches" : "match"}` : count)
        }
        actions={
          !empty && (
            <>
              <InputFilter
                label="Filter runs by words"
                placeholder="Words in a test or error…"
                value={state.q}
                onChange={(q) => set({ q })}
              />
              {state.build && (
                <Link className={buttonClass()} href={comparisonPath({ head: `build:${state.build}` })}>
                  <ShipWheel size={14} aria-hidden />
                  Can it ship?
                </Link>
              )}
              <Link className={buttonClass()} href={exploreLink(filters)}>
                <ChartScatter size={14} aria-hidden />
                Explore
              </Link>
              <DimensionPicker
                title="Group by"
                label={grouped ? `Grouped by ${listInWords(by.map(({ label }) => label))}` : undefined}
                icon={Rows3}
                filters={filters}
                chosen={by}
                offers={(each) => each.type !== "time" && !isMeasured(each)}
                onChange={(keys) => set({ by: keys, ...unsorted })}
              />
              <DimensionPicker
                title="Columns"
                icon={Columns3}
                filters={filters}
                chosen={columns}
                offers={(each) => (grouped ? each.type === "number" && !each.ofCase : !hasOwnColumn(each.key))}
                onChange={choose}
              />
              {grouped ? (
                <Button
                  icon={Download}
                  disabled={groupsExport.isPending}
                  onClick={() => groupsExport.mutate(addressNow())}
                >
                  Export CSV
                </Button>
              ) : (
                <ExportRuns query={listed} queryNow={() => ({ ...listed, where: addressNow().filters })} />
              )}
            </>
          )
        }
      />
      {!filtered && <RunningNow />}
      <FilterBar hidden={empty} onClear={filtered && (() => set(cleared(filterNames)))}>
        <FacetFilters
          names={MENUS}
          values={state}
          onChange={set}
          scope={{ where: filters }}
          without={given.without?.split(",").filter(Boolean) ?? []}
        />
        {address.dates.map((name) => (
          <InputFilter
            key={name}
            label={capitalised(name)}
            type="date"
            value={state[name]}
            onChange={(date) => set({ [name]: date })}
          />
        ))}
        {chips.map(({ label, removal }) => (
          <LinkedFilter key={label} label={label} onRemove={() => set(removal)} />
        ))}
        <AddFilter filters={filters} onAdd={set} />
      </FilterBar>
      {ignored.length > 0 && (
        <Notice tone="warn">
          The address has {listInWords(ignored.map((name) => `“${name}”`))}, which no run can be filtered by.
        </Notice>
      )}
      {unknownColumns.length > 0 && (
        <Notice tone="warn">
          No field, setting, label or metric is called {listInWords(unknownColumns.map((name) => `“${name}”`))}.
        </Notice>
      )}
      <ErrorLine error={groupsExport.error} />
      {!grouped && runs.data?.usual && (
        <ColumnNote usual={runs.data.usual} shown={columns} onAdd={(key) => choose(`${keysOf(columns)},${key}`)} />
      )}
      {grouped ? (
        <RunGroups address={address} cursor={given.cursor} sorting={sorting}>
          {none}
        </RunGroups>
      ) : (
        <PagedTable
          query={runs}
          label="Runs"
          columns={[ticks, ...runColumns(columns, Boolean(filters.study))]}
          compact
          keyOf={({ id }) => id}
          sorting={sorting}
        >
          {none}
        </PagedTable>
      )}
      <SelectedRuns selection={selection} filters={filters} matching={shown} />
    </>
  );
}
