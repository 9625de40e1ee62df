"use client";

import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { FacetFilters } from "@/components/ui/facet-filters";
import { FilterBar, InputFilter } from "@/components/ui/filters";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { Empty, Loaded } from "@/components/ui/states";
import { Badge } from "@/components/ui/status";
import { apiUrl, useApi } from "@/lib/client/api";
import { cleared, useFilters } from "@/lib/client/filters";
import { pick } from "@/lib/domain/collections";
import { plural } from "@/lib/domain/display";
import type { List } from "@/lib/domain/queries";
import type { RunRow } from "@/lib/domain/run";
import { RunsTable } from "./runs-table";

const MENUS = ["model", "hardware", "concurrency", "kind", "build", "branch", "verdict"] as const;
/** Set by links from other pages. */
const LINKED = {
  caseId: "One case",
  signature: "One failure",
  test: "One test",
  experiment: "One experiment",
  regressed: "Regressed",
};
const FILTERS = [...MENUS, "from", "to", "q", "caseId", "signature", "test", "experiment", "regressed"] as const;
const STATE = [...FILTERS, "sort", "order", "cursor"] as const;

export function RunsPage(): ReactNode {
  const [state, setState] = useFilters(STATE);
  const filters = pick(state, FILTERS);
  const filtered = Object.values(filters).some(Boolean);
  const set = (changes: Partial<typeof state>): void => setState({ ...changes, cursor: null });
  const runs = useApi<List<RunRow> & { total: number; more: boolean }>("/run-rows", state);
  const [sort, descending] = [state.sort ?? "startedAt", state.order !== "asc"];
  const count = runs.data && `${runs.data.more ? "Over " : ""}${plural(runs.data.total, "run")}`;
  return (
    <>
      <PageHeader
        title="Runs"
        answer={count && (filtered ? `${count} ${runs.data?.total === 1 ? "matches" : "match"}` : count)}
        actions={
          <>
            <InputFilter
              label="Search runs"
              placeholder="Search test, label, error…"
              value={state.q}
              onChange={(q) => set({ q })}
            />
            <a className={buttonClass()} href={apiUrl("/runs.csv", { ...state, cursor: null })} download>
              <Download size={14} aria-hidden />
              Export CSV
            </a>
          </>
        }
      />
      <FilterBar onClear={filtered && (() => set(cleared(FILTERS)))}>
        <FacetFilters names={MENUS} values={state} onChange={set} scope={filters} />
        <InputFilter label="From" type="date" value={state.from} onChange={(from) => set({ from })} />
        <InputFilter label="To" type="date" value={state.to} onChange={(to) => set({ to })} />
        {Object.entries(LINKED)
          .filter(([name]) => Reflect.get(state, name))
          .map(([name, label]) => (
            <Badge key={name} tone="accent">
              {label}
            </Badge>
          ))}
      </FilterBar>
      <Loaded query={runs} height={480}>
        {({ items, nextCursor }) => (
          <>
            <Card flush>
              {items.length > 0 ? (
                <RunsTable
                  runs={items}
                  sorting={{
                    key: sort,
                    descending,
                    onSort: (key) => set({ sort: key, order: key === sort && descending ? "asc" : "desc" }),
                  }}
                />
              ) : filtered ? (
                <Empty title="No run matches these filters">Clear one of them to see more.</Empty>
              ) : (
                <Empty title="No runs yet">
                  <Link className="link" href="/upload">
                    Upload a results folder
                  </Link>
                  , or post one from CI.
                </Empty>
              )}
            </Card>
            <Pager cursor={state.cursor} nextCursor={nextCursor} onChange={(cursor) => setState({ cursor })} />
          </>
        )}
      </Loaded>
    </>
  );
}
