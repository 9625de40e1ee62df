"use client";

import type { ReactNode } from "react";
import { describeWorkload, WorkloadFilters } from "@/components/performance/workload-filters";
import { FacetFilters } from "@/components/ui/facet-filters";
import { FilterBar, InputFilter, Segmented, Select } from "@/components/ui/filters";
import { Card, PageHeader } from "@/components/ui/page";
import { Empty, Loaded } from "@/components/ui/states";
import { Notice } from "@/components/ui/status";
import { useApi } from "@/lib/client/api";
import { cleared, useFilters } from "@/lib/client/filters";
import { pick } from "@/lib/domain/collections";
import { formatNumber } from "@/lib/domain/display";
import type { Frontier, Grid } from "@/lib/domain/frontier";
import { listInWords } from "@/lib/domain/text";
import { AXES } from "./axes";
import { CoverageGrid } from "./coverage-grid";
import { FrontierChart } from "./frontier-chart";
import { formatRatio, TargetTable } from "./target-table";

const NARROWING = ["precision", "framework", "asOf", "build"] as const;
const STATE = ["model", "lengths", ...NARROWING, "x", "at", "maxTtft", "relativeTo"] as const;
const USUAL_TOKENS_PER_USER = "50";

/** The answer goes by the frontier at the target where every hardware reaches it, and else by the best measured runs. */
function isInterpolated(at: Frontier["at"]): boolean {
  return at.every(({ value, best }) => value !== null || best === null) && at.some(({ value }) => value !== null);
}

function answerOf({ at, relativeTo }: Frontier, target: string | null): string {
  const interpolated = isInterpolated(at);
  const rows = at.map((row) => ({
    hardware: row.hardware,
    value: interpolated ? row.value : (row.best?.y ?? null),
    ratio: interpolated ? row.ratio : row.bestRatio,
  }));
  const compared = rows.filter(({ hardware, ratio }) => ratio !== null && hardware !== relativeTo);
  const alone = rows.find(({ value }) => value !== null);
  const lead = target ? `At ${target}` : "At their best";
  if (compared.length > 0)
    return `${lead}, ${listInWords(compared.map(({ hardware, ratio }, index) => `${hardware} ${index === 0 ? "gives " : ""}${formatRatio(ratio)}`))} the output of ${relativeTo} per GPU`;
  return alone
    ? `${lead}, ${alone.hardware} gives ${formatNumber(alone.value)} output tokens/s per GPU`
    : at.length > 0
      ? "No run meets this target"
      : "Nothing to compare";
}

export function HardwarePage(): ReactNode {
  const [state, set] = useFilters(STATE);
  const axis = state.x === "ttft" || state.x === "e2e" ? state.x : "user_throughput";
  const at = state.at === "any" ? null : (state.at ?? (axis === "user_throughput" ? USUAL_TOKENS_PER_USER : null));
  const positive = (text: string | null): number | null => (Number(text) > 0 ? Number(text) : null);
  const frontier = useApi<Frontier>("/frontier", {
    ...state,
    x: axis,
    at: positive(at),
    maxTtft: positive(state.maxTtft),
  });
  const grid = useApi<Grid>("/grid", pick(state, ["model", "lengths", ...NARROWING]));
  const { data } = frontier;
  const target =
    [positive(at) && `${at} ${AXES[axis].target}`, positive(state.maxTtft) && `a p99 TTFT under ${state.maxTtft} ms`]
      .filter(Boolean)
      .join(" and ") || null;
  return (
    <>
      <PageHeader
        title={data?.model ? `Hardware for ${describeWorkload(data)}` : "Hardware"}
        answer={data && answerOf(data, target)}
        detail={
          data?.at.some(({ best }) => best) &&
          (isInterpolated(data.at)
            ? "Read off each frontier, between its two nearest runs."
            : "By the best measured run of each.")
        }
      />
      {(data?.model || frontier.error) && (
        <FilterBar onClear={NARROWING.some((name) => state[name]) && (() => set(cleared(NARROWING)))}>
          <WorkloadFilters
            workload={data}
            onChange={(workload) => set({ ...workload, precision: null, framework: null })}
          />
          <Select
            label="Precision"
            value={state.precision}
            options={data?.precisions}
            onChange={(precision) => set({ precision })}
          />
          <Select
            label="Framework"
            value={state.framework}
            options={data?.frameworks}
            onChange={(framework) => set({ framework })}
          />
          <InputFilter label="As of" type="date" value={state.asOf} onChange={(asOf) => set({ asOf, build: null })} />
          <FacetFilters
            names={["build"]}
            values={state}
            onChange={({ build }) => set({ build, asOf: null })}
            scope={{ model: data?.model }}
          />
        </FilterBar>
      )}
      {data?.model && (
        <FilterBar>
          <Segmented
            label="Against"
            value={axis}
            options={Object.entries(AXES).map(([value, { tab }]) => ({ value, label: tab }))}
            onChange={(x) => set({ x, at: null })}
          />
          <InputFilter
            label="Target"
            type="number"
            placeholder="any"
            unit={axis === "user_throughput" ? "tokens/s per user" : "ms"}
            value={at}
            onChange={(value) => set({ at: value ?? "any" })}
          />
          <InputFilter
            label="p99 TTFT under"
            type="number"
            placeholder="any"
            unit="ms"
            value={state.maxTtft}
            onChange={(maxTtft) => set({ maxTtft })}
          />
        </FilterBar>
      )}
      <Loaded query={frontier} height={560}>
        {(loaded) =>
          loaded.model ? (
            <>
              {loaded.cautions.length > 0 && loaded.curves.length > 0 && (
                <Notice tone="warn">
                  {loaded.cautions.map((caution) => (
                    <p key={caution}>{caution}</p>
                  ))}
                </Notice>
              )}
              <FrontierChart frontier={loaded} axis={axis} target={positive(at)} />
              {loaded.at.length > 0 && (
                <TargetTable
                  frontier={loaded}
                  target={target}
                  actions={
                    <Select
                      label="Relative to"
                      required
                      value={loaded.relativeTo}
                      options={loaded.at.map(({ hardware }) => hardware)}
                      onChange={(relativeTo) => set({ relativeTo })}
                    />
                  }
                />
              )}
            </>
          ) : (
            <Card>
              <Empty title="No hardware to compare yet">
                Post runs of one model on two kinds of GPU, each with its gpus field.
              </Empty>
            </Card>
          )
        }
      </Loaded>
      {!frontier.error && (
        <Loaded query={grid} height={160}>
          {(loaded) => <CoverageGrid grid={loaded} lengths={data?.lengths ?? null} />}
        </Loaded>
      )}
    </>
  );
}
