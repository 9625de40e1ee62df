"use client";

import { pick } from "es-toolkit";
import type { ReactNode } from "react";
import { NOTHING_ON_MAIN, OtherBranches } from "@/components/performance/other-branches";
import { describeWorkload, WorkloadFilters } from "@/components/performance/workload-filters";
import { BranchFilter, useBranches } from "@/components/ui/branch-filter";
import { Cautions } from "@/components/ui/cautions";
import { FacetFilters, lengthParams } from "@/components/ui/facet-filters";
import { FilterBar, InputFilter, Segmented, Select } from "@/components/ui/filters";
import { Card, PageHeader } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { Empty, Loaded } from "@/components/ui/states";
import { useApi } from "@/lib/client/api";
import { cleared, useFilters } from "@/lib/client/filters";
import { usePinned } from "@/lib/client/pinned";
import { AXES } from "./axes";
import { CoverageGrid } from "./coverage-grid";
import { FrontierChart } from "./frontier-chart";
import { hardwareHeadline } from "./headline";
import { TargetTable } from "./target-table";

const NARROWING = ["precision", "framework", "branch", "asOf", "build"] as const;
const STATE = ["model", "lengths", ...NARROWING, "x", "at", "maxTtft", "relativeTo"] as const;
const MODELS_A_PAGE = 12;
const USUAL_TOKENS_PER_USER = "50";

/** One value is no choice, and gets no menu. */
const choiceOf = (values: string[] = []): string[] => (values.length > 1 ? values : []);

export function HardwarePage(): ReactNode {
  const [{ cursor, headline, ...state }, setState] = useFilters([...STATE, "cursor", "headline"]);
  // `headline=leader` says that the page chose `relativeTo`, for its table alone, and may choose again.
  const hasChosenBase = state.relativeTo !== null && headline !== "leader";
  const set = (changes: Partial<typeof state>): void =>
    setState({ ...(!hasChosenBase && { relativeTo: null }), ...changes, headline: null, cursor: null });
  const axis = state.x === "ttft" || state.x === "e2e" ? state.x : "user_throughput";
  const at = state.at === "any" ? null : (state.at ?? (axis === "user_throughput" ? USUAL_TOKENS_PER_USER : null));
  const positive = (text: string | null): number | null => (Number(text) > 0 ? Number(text) : null);
  const frontier = useApi("/frontier", {
    query: {
      ...state,
      x: axis,
      at: positive(at),
      maxTtft: positive(state.maxTtft),
    },
  });
  const grid = useApi("/grid", {
    query: {
      ...pick(state, ["model", "lengths", ...NARROWING]),
      cursor,
      limit: MODELS_A_PAGE,
    },
  });
  const { data } = frontier;
  usePinned(
    data?.model && !frontier.isPlaceholderData
      ? {
          ...pick(data, ["model", "lengths", "relativeTo"]),
          x: axis,
          at: at ?? "any",
          headline: data.relativeTo && !hasChosenBase && "leader",
        }
      : false,
  );
  const scope = {
    ...pick(state, ["precision", "framework"]),
    to: data?.asOf,
    model: data?.model,
    ...lengthParams(data?.lengths),
  };
  const { leftOut } = useBranches(scope, "Main", Boolean(data?.model));
  const onlyElsewhere = !state.branch && data?.curves.length === 0 && data.cautions.length === 0 && leftOut.length > 0;
  const target =
    [positive(at) && `${at} ${AXES[axis].target}`, positive(state.maxTtft) && `a p99 TTFT under ${state.maxTtft} ms`]
      .filter(Boolean)
      .join(" and ") || null;
  return (
    <>
      <PageHeader
        title={data?.model ? `Hardware for ${describeWorkload(data)}` : "Hardware"}
        {...(onlyElsewhere ? { answer: NOTHING_ON_MAIN } : data && hardwareHeadline(data, target, hasChosenBase))}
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
            options={choiceOf(data?.precisions)}
            onChange={(precision) => set({ precision })}
          />
          <Select
            label="Framework"
            value={state.framework}
            options={choiceOf(data?.frameworks)}
            onChange={(framework) => set({ framework })}
          />
          <BranchFilter value={state} onChange={set} scope={scope} usual="Main" />
          <InputFilter label="As of" type="date" value={state.asOf} onChange={(asOf) => set({ asOf, build: null })} />
          <FacetFilters
            names={["build"]}
            values={state}
            onChange={({ build }) => set({ build, asOf: null })}
            scope={{ model: data?.model }}
          />
        </FilterBar>
      )}
      {data?.model && !onlyElsewhere && (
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
          onlyElsewhere ? (
            <OtherBranches
              workload={describeWorkload(loaded)}
              branches={leftOut}
              onChoose={(branch) => set({ branch })}
            />
          ) : loaded.model ? (
            <>
              {loaded.curves.length > 0 && <Cautions notes={loaded.cautions} />}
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
              <Empty upload title="No hardware to compare yet">
                Post runs of one model on two kinds of GPU, each with its gpus field.
              </Empty>
            </Card>
          )
        }
      </Loaded>
      {!frontier.error && (
        <Loaded query={grid} height={160}>
          {(loaded) => (
            <>
              <CoverageGrid grid={loaded} lengths={data?.lengths ?? null} />
              <Pager
                inPlace
                cursor={cursor}
                nextCursor={loaded.nextCursor}
                onChange={(to) => setState({ cursor: to })}
              />
            </>
          )}
        </Loaded>
      )}
    </>
  );
}
