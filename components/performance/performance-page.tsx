"use client";

import { pick } from "es-toolkit";
import type { ReactNode } from "react";
import { useBranches } from "@/components/ui/branch-filter";
import { FacetFilters, lengthParams } from "@/components/ui/facet-filters";
import { FilterBar, Segmented, Select } from "@/components/ui/filters";
import { Card, PageHeader, Section } from "@/components/ui/page";
import { Empty, Loaded } from "@/components/ui/states";
import { pinnedDefaults } from "@/lib/client/address";
import { useApi } from "@/lib/client/api";
import { cleared, useFilters } from "@/lib/client/filters";
import { usePinned } from "@/lib/client/pinned";
import type { Params } from "@/lib/client/urls";
import type { Performance } from "@/lib/domain/performance/performance";
import { counts } from "@/lib/domain/runs/counting";
import { groupBy } from "@/lib/util/collections";
import { formatNumber, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import { CurvePicker } from "./curve-picker";
import type { View } from "./curve-series";
import { CurveLegend, MetricChart } from "./metric-chart";
import { NOTHING_ON_MAIN, OtherBranches } from "./other-branches";
import { describeWorkload, WorkloadFilters } from "./workload-filters";

const MENUS = ["hardware", "precision", "framework", "kind", "branch"] as const;
const STATE = ["model", "lengths", ...MENUS, "concurrency", "setups", "stat", "tokens"] as const;

function answerOf({ setups: curves }: Performance): string {
  const peaks = (metric: string): string[] =>
    [...groupBy(curves, (curve) => curve.hardware)].flatMap(([hardware, own]) => {
      const values = own.flatMap(({ curve }) =>
        curve.filter(counts("baseline")).flatMap((run) => run.metrics[metric] ?? []),
      );
      return values.length > 0 ? [`${formatNumber(Math.max(...values))}${hardware ? ` on ${hardware}` : ""}`] : [];
    });
  const [perGpu, whole] = [peaks("output_throughput_per_gpu"), peaks("output_throughput")];
  if (perGpu.length > 0) return `Output tokens/s per GPU peak at ${listInWords(perGpu)}`;
  return whole.length > 0
    ? `Output tokens/s peak at ${listInWords(whole)}`
    : "No full, valid run measures this workload";
}

function Charts({
  of: { setups: curves, charted },
  view,
  subject,
}: {
  of: Performance;
  view: View;
  subject: string;
}): ReactNode {
  const chart = (metric: string, height: number): ReactNode => (
    <MetricChart key={metric} curves={curves} metric={metric} view={view} subject={subject} height={height} />
  );
  return (
    <div data-chart-group className="flex flex-col gap-3">
      <CurveLegend curves={curves} metrics={[...charted.throughputs, ...charted.latencies]} view={view} />
      <div className="grid gap-3 md:grid-cols-2">{charted.throughputs.map((metric) => chart(metric, 260))}</div>
      <div className="grid gap-3 md:grid-cols-3">{charted.latencies.map((metric) => chart(metric, 220))}</div>
    </div>
  );
}

/** All that the server chooses where the address does not. */
function choicesIn({ model, lengths, setups, concurrency, charted }: Performance): Params {
  const drawn = setups.filter((curve) => curve.drawn);
  // Once the curves are named, only they are followed over time. If none has this concurrency, the next answer's is kept.
  const isOnACurve = drawn.some(({ curve }) => curve.some((run) => run.concurrency === concurrency));
  return {
    model,
    lengths,
    setups: drawn.map(({ key }) => key).join(),
    concurrency: isOnACurve && concurrency,
    stat: drawn.length > 0 && charted.stat,
  };
}

export function PerformancePage(): ReactNode {
  const [state, set] = useFilters(STATE);
  const tokens = state.tokens === "total" ? "total" : "output";
  const performance = useApi("/performance", { query: { ...state, tokens } });
  const { data } = performance;
  usePinned(data?.model && !performance.isPlaceholderData ? { ...choicesIn(data), tokens } : false);
  const scope = { ...pick(state, MENUS), model: data?.model, ...lengthParams(data?.lengths) };
  const { leftOut } = useBranches(scope, "Main", Boolean(data?.model));
  const onlyElsewhere = !state.branch && data?.setups.length === 0 && leftOut.length > 0;
  const narrow = (changes: Partial<typeof state>): void =>
    set({ concurrency: null, setups: null, ...(pinnedDefaults.has("stat") && { stat: null }), ...changes });
  return (
    <>
      <PageHeader
        title={data?.model ? `Performance of ${describeWorkload(data)}` : "Performance"}
        answer={
          data && (onlyElsewhere ? NOTHING_ON_MAIN : data.model ? answerOf(data) : "No throughput or latency yet")
        }
        detail={
          data?.setups.some(({ drawn }) => !drawn) &&
          `The peaks are over all ${plural(data.setups.length, "curve")}, including those drawn only as pale points.`
        }
      />
      {data?.model && (
        <FilterBar onClear={MENUS.some((name) => state[name]) && (() => narrow(cleared(MENUS)))}>
          <WorkloadFilters workload={data} onChange={(workload) => narrow({ ...cleared(MENUS), ...workload })} />
          <FacetFilters names={MENUS} values={state} onChange={narrow} hideSingle usualBranches="Main" scope={scope} />
          <div className="flex flex-wrap gap-2 xl:ml-auto">
            <Segmented
              label="Tokens counted"
              value={tokens}
              options={[
                { value: "output", label: "Output" },
                { value: "total", label: "Total" },
              ]}
              onChange={(value) => set({ tokens: value })}
            />
            {data.stats.length > 0 && (
              <Segmented
                label="Latency statistic"
                value={state.stat ?? data.charted.stat}
                options={data.stats}
                onChange={(value) => set({ stat: value })}
              />
            )}
          </div>
        </FilterBar>
      )}
      <Loaded query={performance} height={560}>
        {(loaded) =>
          onlyElsewhere ? (
            <OtherBranches
              workload={describeWorkload(loaded)}
              branches={leftOut}
              onChoose={(branch) => narrow({ branch })}
            />
          ) : loaded.setups.length === 0 ? (
            <Card>
              {loaded.model ? (
                <Empty title={`Nothing measures ${describeWorkload(loaded)} under these filters`}>
                  Choose another model, or clear a filter.
                </Empty>
              ) : (
                <Empty upload title="Nothing to chart yet">
                  Post AIPerf or benchmark output for a named model, and its curves appear here.
                </Empty>
              )}
            </Card>
          ) : (
            <>
              <Section
                title="Against concurrency"
                note="The latest full, valid run of each case, or its latest if that is past a limit. A line joins cases that differ only in concurrency."
              >
                <Charts of={loaded} view="curve" subject={describeWorkload(loaded)} />
              </Section>
              <Section
                title="Over time"
                note="Each line is one case."
                actions={
                  <Select
                    label="Concurrency"
                    required
                    value={loaded.concurrency?.toString()}
                    options={loaded.concurrencies.map(String)}
                    onChange={(concurrency) => set({ concurrency })}
                  />
                }
              >
                <Charts
                  of={loaded}
                  view="overTime"
                  subject={`${describeWorkload(loaded)}, concurrency ${loaded.concurrency ?? "unset"}`}
                />
              </Section>
              {loaded.setups.length > 1 && (
                <CurvePicker curves={loaded.setups} onChange={(setups) => set({ setups, concurrency: null })} />
              )}
            </>
          )
        }
      </Loaded>
    </>
  );
}
