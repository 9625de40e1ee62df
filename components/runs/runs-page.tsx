"use client";

import { pick } from "es-toolkit";
import { Download, ShipWheel } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { FacetFilters, lengthParams } from "@/components/ui/facet-filters";
import { FilterBar, InputFilter, LinkedFilter } from "@/components/ui/filters";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page";
import { PagedTable } from "@/components/ui/paged-table";
import { Empty, NO_RUNS } from "@/components/ui/states";
import { apiUrl, useApi } from "@/lib/client/api";
import { cleared, useFilters } from "@/lib/client/filters";
import { useBoard } from "@/lib/client/session";
import { comparisonPath } from "@/lib/domain/release/comparison-terms";
import { shortTestName } from "@/lib/domain/runs/test-name";
import { plural } from "@/lib/util/display";
import { RUN_COLUMNS } from "./run-columns";

const MENUS = ["model", "hardware", "lengths", "concurrency", "kind", "build", "branch", "verdict"] as const;
/** Set by links from other pages. */
const LINKED = ["caseId", "signature", "test", "experiment", "regressed"] as const;
const LINKED_LABELS: Record<(typeof LINKED)[number], (value: string) => string> = {
  caseId: () => "One case",
  signature: () => "One failure",
  test: (test) => `Test ${shortTestName(test)}`,
  experiment: (name) => `Experiment ${name}`,
  regressed: (flag) => (flag === "true" ? "Regressed" : "Not regressed"),
};
const FILTERS = [...MENUS, "from", "to", "q", ...LINKED] as const;
const STATE = [...FILTERS, "sort", "order", "cursor"] as const;

export function RunsPage(): ReactNode {
  const [state, setState] = useFilters(STATE);
  const empty = useBoard().data?.empty;
  const { lengths, ...others } = pick(state, FILTERS);
  const filters = { ...others, ...lengthParams(lengths) };
  const asked = { ...filters, ...pick(state, ["sort", "order"]) };
  const filtered = FILTERS.some((name) => state[name]);
  const set = (changes: Partial<typeof state>): void => setState({ ...changes, cursor: null });
  const runs = useApi("/run-rows", { query: { ...asked, cursor: state.cursor } });
  const [sort, descending] = [state.sort ?? "startedAt", state.order !== "asc"];
  const count = runs.data && `${runs.data.more ? "Over " : ""}${plural(runs.data.total, "run")}`;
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
              <a className={buttonClass()} href={apiUrl("/runs.csv", { query: asked })} download>
                <Download size={14} aria-hidden />
                Export CSV
              </a>
            </>
          )
        }
      />
      <FilterBar hidden={empty} onClear={filtered && (() => set(cleared(FILTERS)))}>
        <FacetFilters names={MENUS} values={state} onChange={set} scope={filters} />
        <InputFilter label="From" type="date" value={state.from} onChange={(from) => set({ from })} />
        <InputFilter label="To" type="date" value={state.to} onChange={(to) => set({ to })} />
        {LINKED.map(
          (name) =>
            state[name] && (
              <LinkedFilter
                key={name}
                label={LINKED_LABELS[name](state[name])}
                onRemove={() => set({ [name]: null })}
              />
            ),
        )}
      </FilterBar>
      <PagedTable
        query={runs}
        label="Runs"
        columns={RUN_COLUMNS}
        keyOf={({ id }) => id}
        sorting={{
          key: sort,
          descending,
          onSort: (key) => set({ sort: key, order: key === sort && descending ? "asc" : "desc" }),
        }}
      >
        {filtered ? (
          <Empty title="No run matches these filters">Clear one of them to see more.</Empty>
        ) : (
          <Empty upload title="Nothing has been posted">
            Post a results folder from CI, or from here.
          </Empty>
        )}
      </PagedTable>
    </>
  );
}
