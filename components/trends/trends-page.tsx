"use client";

import type { ReactNode } from "react";
import { FacetFilters, lengthParams } from "@/components/ui/facet-filters";
import { FilterBar, InputFilter, Select } from "@/components/ui/filters";
import { PageHeader } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { useApi, withParams } from "@/lib/client/api";
import { cleared, useFilters } from "@/lib/client/filters";
import { pick } from "@/lib/domain/collections";
import { formatCount, plural } from "@/lib/domain/display";
import { metricInfo, SCORE_KEY } from "@/lib/domain/metrics";
import type { List } from "@/lib/domain/queries";
import type { SilentCase, Trends, Triage } from "@/lib/domain/trends";
import { CaseGrid } from "./case-grid";
import { SilentList } from "./silent-list";
import { TriageList } from "./triage-list";

const MENUS = ["model", "hardware", "lengths", "concurrency", "kind", "precision", "framework"] as const;
const FILTERS = [...MENUS, "metric", "state", "from"] as const;
const STATE = [...FILTERS, "view", "item", "cursor"] as const;
const VIEWS = { cases: "Cases", regressions: "Regressions", silent: "Silent" };
const METRICS = [
  "output_throughput",
  "total_throughput",
  "ttft.p50",
  "ttft.p99",
  "tpot.p50",
  "tpot.p99",
  "e2e.p50",
  "e2e.p99",
  SCORE_KEY,
].map((value) => ({ value, label: metricInfo(value).label }));
const CASES_A_PAGE = 18;

function casesAnswer({ total, open }: Trends): string {
  if (total === 0) return "No case has a history yet";
  return open === 0
    ? `None of ${plural(total, "case")} has an open regression`
    : `${formatCount(open)} of ${plural(total, "case")} ${open === 1 ? "has" : "have"} an open regression`;
}

export function TrendsPage(): ReactNode {
  const [state, setState] = useFilters(STATE);
  const set = (changes: Partial<typeof state>): void => setState({ ...changes, cursor: null, item: null });
  const view = state.view === "regressions" || state.view === "silent" ? state.view : "cases";
  const { lengths, ...menus } = pick(state, MENUS);
  const scope = { ...menus, ...lengthParams(lengths) };
  const { cursor } = state;
  const trends = useApi<Trends>(
    "/trends",
    { ...scope, metric: state.metric, cursor, limit: CASES_A_PAGE },
    { enabled: view === "cases" },
  );
  const triage = useApi<Triage>(
    "/regressions",
    { ...scope, state: state.state, from: state.from, cursor },
    { enabled: view === "regressions" },
  );
  const silent = useApi<List<SilentCase> & { total: number }>(
    "/silent-cases",
    { ...scope, cursor },
    { enabled: view === "silent" },
  );
  const counts = triage.data?.counts;
  const answers = {
    cases: trends.data && casesAnswer(trends.data),
    regressions:
      counts &&
      `${plural(counts.open, "regression is", "regressions are")} open, ${counts.accepted} accepted and ${counts.recovered} recovered`,
    silent: silent.data && `${plural(silent.data.total, "case has", "cases have")} gone silent`,
  };
  return (
    <>
      <PageHeader title="Trends" answer={answers[view]} />
      <Tabs
        label="Views"
        tabs={Object.entries(VIEWS).map(([name, label]) => ({
          label,
          current: name === view,
          href: withParams("/trends", { ...pick(state, MENUS), view: name === "cases" ? null : name }),
        }))}
      />
      <FilterBar onClear={FILTERS.some((name) => state[name]) && (() => set(cleared(FILTERS)))}>
        <FacetFilters names={MENUS} values={state} onChange={set} scope={scope} hideSingle />
        {view === "cases" && (
          <Select
            label="Metric"
            unset="Each case's worst"
            value={state.metric}
            options={METRICS}
            onChange={(metric) => set({ metric })}
          />
        )}
        {view === "regressions" && (
          <Select
            label="State"
            value={state.state}
            options={Object.entries(counts ?? {}).flatMap(([name, count]) => (count > 0 ? [name] : []))}
            onChange={(value) => set({ state: value })}
          />
        )}
        {view === "regressions" && (
          <InputFilter label="Since" type="date" value={state.from} onChange={(from) => set({ from })} />
        )}
      </FilterBar>
      {view === "cases" && (
        <Loaded query={trends} height={480}>
          {(loaded) => <CaseGrid trends={loaded} />}
        </Loaded>
      )}
      {view === "regressions" && (
        <Loaded query={triage} height={480}>
          {({ items }) => <TriageList items={items} chosen={state.item} scope={scope} />}
        </Loaded>
      )}
      {view === "silent" && <Loaded query={silent}>{({ items }) => <SilentList items={items} />}</Loaded>}
      <Pager
        cursor={cursor}
        nextCursor={{ cases: trends, regressions: triage, silent }[view].data?.nextCursor ?? null}
        onChange={(next) => setState({ cursor: next })}
      />
    </>
  );
}
