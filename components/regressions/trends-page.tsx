"use client";

import { pick, sumBy } from "es-toolkit";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { FacetFilters, lengthParams } from "@/components/ui/facet-filters";
import { FilterBar, InputFilter, Select } from "@/components/ui/filters";
import { PageHeader } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { Loaded, NO_RUNS } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { useApi } from "@/lib/client/api";
import { cleared, useFilters } from "@/lib/client/filters";
import { useBoard, useWeekStart } from "@/lib/client/session";
import { withParams } from "@/lib/client/urls";
import type { Trends, Triage } from "@/lib/domain/regressions/trends";
import { metricInfo, SCORE_KEY } from "@/lib/domain/runs/metrics";
import { formatCount, plural } from "@/lib/util/display";
import { capitalised, listInWords } from "@/lib/util/text";
import { CaseGrid } from "./case-grid";
import { StoppedList } from "./stopped-list";
import { FIRST_CASES, TriageList } from "./triage-list";

const MENUS = ["model", "hardware", "lengths", "concurrency", "kind", "precision", "framework"] as const;
const FILTERS = [...MENUS, "metric", "state", "from"] as const;
const STATE = [...FILTERS, "view", "item", "cursor"] as const;
const VIEWS = { cases: "Cases", regressions: "Regressions", silent: "Stopped reporting" };
const DETAILS = {
  cases: "A run outside its grey band moved by more than that case's noise. Open a case to see whether it lasted.",
  regressions: "Grouped by the build in which they began, and ranked by size against noise.",
  silent: "Cases that used to report at a steady pace, and have stopped.",
};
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
const ROWS_A_PAGE = 18;

function casesAnswer({ total, open }: Trends): string {
  if (total === 0) return "No case has a history yet";
  return open === 0
    ? `None of ${plural(total, "case")} has an open regression`
    : `${formatCount(open)} of ${plural(total, "case")} ${open === 1 ? "has" : "have"} an open regression`;
}

function regressionsAnswer(counts: Triage["counts"], from: string | null): string {
  const parts = Object.entries(counts).flatMap(([state, count]) =>
    count > 0 || state === "open" ? [`${formatCount(count)} ${state}`] : [],
  );
  const total = sumBy(Object.values(counts), (count) => count);
  if (total === 0) return from ? `No regression has begun since ${from}` : "No regression has been found";
  return `${plural(total, "regression")} ${from ? `began since ${from}` : "so far"}: ${listInWords(parts)}`;
}

const stoppedAnswer = (total: number): string =>
  `${total === 0 ? "No case has" : plural(total, "case has", "cases have")} stopped reporting`;

export function TrendsPage(): ReactNode {
  const [state, setState] = useFilters(STATE);
  const empty = useBoard().data?.empty;
  const set = (changes: Partial<typeof state>): void => setState({ ...changes, cursor: null, item: null });
  const view = state.view === "regressions" || state.view === "silent" ? state.view : "cases";
  const { lengths, ...menus } = pick(state, MENUS);
  const scope = { ...menus, ...lengthParams(lengths) };
  const { cursor } = state;
  const weekStart = useWeekStart();
  const trends = useApi("/trends", {
    query: { ...scope, metric: state.metric, cursor, limit: ROWS_A_PAGE },
    enabled: view === "cases",
  });
  const triage = useApi("/regressions", {
    query: { ...scope, state: state.state, from: state.from, cursor, limit: ROWS_A_PAGE, cases: FIRST_CASES },
    enabled: view === "regressions",
  });
  const stopped = useApi("/silent-cases", { query: { ...scope, cursor }, enabled: view === "silent" });
  const counts = triage.data?.counts;
  const answers = {
    cases: trends.data && casesAnswer(trends.data),
    regressions: counts && regressionsAnswer(counts, state.from),
    silent: stopped.data && stoppedAnswer(stopped.data.total),
  };
  return (
    <>
      <PageHeader title="Trends" answer={empty ? NO_RUNS : answers[view]} detail={DETAILS[view]} />
      <Tabs
        label="Views"
        tabs={Object.entries(VIEWS).map(([name, label]) => ({
          label,
          current: name === view,
          href: withParams("/trends", {
            ...pick(state, MENUS),
            from: state.from,
            view: name === "cases" ? null : name,
          }),
        }))}
      />
      <FilterBar hidden={empty} onClear={FILTERS.some((name) => state[name]) && (() => set(cleared(FILTERS)))}>
        <FacetFilters names={MENUS} values={state} onChange={set} scope={scope} hideSingle />
        {view === "cases" && (
          <Select
            label="Metric"
            unset="Whichever regressed"
            value={state.metric}
            options={METRICS}
            onChange={(metric) => set({ metric })}
          />
        )}
        {view === "regressions" && (
          <Select
            label="State"
            value={state.state}
            options={Object.entries(counts ?? {}).flatMap(([name, count]) =>
              count > 0 ? [{ value: name, label: capitalised(name) }] : [],
            )}
            onChange={(value) => set({ state: value })}
          />
        )}
        {view === "regressions" && (
          <InputFilter label="From" type="date" value={state.from} onChange={(from) => set({ from })} />
        )}
        {view === "regressions" && weekStart && state.from !== weekStart && (
          <Button title="The seven days up to the board's latest run" onClick={() => set({ from: weekStart })}>
            Latest week
          </Button>
        )}
      </FilterBar>
      {view === "cases" && (
        <Loaded query={trends} height={480}>
          {(loaded) => <CaseGrid trends={loaded} metricChosen={state.metric !== null} />}
        </Loaded>
      )}
      {view === "regressions" && (
        <Loaded query={triage} height={480}>
          {({ items }) => <TriageList items={items} chosen={state.item} scope={scope} />}
        </Loaded>
      )}
      {view === "silent" && <Loaded query={stopped}>{({ items }) => <StoppedList items={items} />}</Loaded>}
      <Pager
        cursor={cursor}
        nextCursor={{ cases: trends, regressions: triage, silent: stopped }[view].data?.nextCursor ?? null}
        onChange={(next) => setState({ cursor: next, item: null })}
      />
    </>
  );
}
