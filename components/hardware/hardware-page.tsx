"use client";

import { pick } from "es-toolkit";
import type { ReactNode } from "react";
import { CapacityPanel } from "@/components/capacity/capacity-panel";
import { NOTHING_ON_MAIN, OtherBranches } from "@/components/performance/other-branches";
import { describeWorkload, WorkloadFilters } from "@/components/performance/workload-filters";
import { CompareLink } from "@/components/run-comparison/compare-link";
import type { Given } from "@/components/runs/dimension-words";
import { BranchFilter, useBranches } from "@/components/ui/branch-filter";
import { Cautions } from "@/components/ui/cautions";
import { FacetFilters, lengthParams } from "@/components/ui/facet-filters";
import { FilterBar, InputFilter, Segmented, Select } from "@/components/ui/filters";
import { Card, PageHeader } from "@/components/ui/page";
import { Empty, Loaded } from "@/components/ui/states";
import { useApi } from "@/lib/client/api";
import { cleared, type Filters, useFilters } from "@/lib/client/filters";
import { usePinned } from "@/lib/client/pinned";
import { isHardwareAmong } from "@/lib/domain/hardware/filter";
import type { Frontier } from "@/lib/domain/hardware/frontier";
import { known } from "@/lib/util/collections";
import { AXES } from "./axes";
import { CoverageGrid } from "./coverage-grid";
import { FrontierChart } from "./frontier-chart";
import { HardwareToggles } from "./hardware-toggles";
import { hardwareHeadline } from "./headline";
import { TargetTable } from "./target-table";

const NARROWING = ["hardware", "precision", "framework", "branch", "asOf", "build"] as const;
const STATE = ["study", "model", "lengths", ...NARROWING, "x", "at", "maxTtft", "relativeTo"] as const;
const USUAL_TOKENS_PER_USER = "50";

/** One value is no choice, and gets no menu. */
const choiceOf = (values: string[] = []): string[] => (values.length > 1 ? values : []);

/** The filters of `GET /runs` that find the runs behind the page. */
function runFilters({ model, lengths, asOf }: Frontier, state: Filters<(typeof STATE)[number]>): Given {
  const set = lengthParams(lengths);
  return known({
    ...pick(state, ["study", "hardware", "precision", "framework", "branch"]),
    ...set,
    model,
    to: asOf,
    without: (["isl", "osl"] as const).filter((name) => !set[name]).join(),
  });
}

export function HardwarePage(): ReactNode {
  const [{ headline, ...state }, setState] = useFilters([...STATE, "headline"]);
  // `headline=leader` says that the page chose `relativeTo`, for its table alone, and may choose again.
  const hasChosenBase = state.relativeTo !== null && headline !== "leader";
  const set = (changes: Partial<typeof state>): void =>
    setState({ ...(!hasChosenBase && { relativeTo: null }), ...changes, headline: null });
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
    query: { ...pick(state, ["model", "lengths", ...NARROWING]), oneModel: "true" },
    enabled: !state.study,
  });
  const studies =
    useApi("/studies", { query: { limit: 500 } }).data?.items.filter(
      ({ models, hardware }) => models.length > 0 && hardware.length > 0,
    ) ?? [];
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
    ...pick(state, ["study", "precision", "framework"]),
    to: data?.asOf,
    model: data?.model,
    ...lengthParams(data?.lengths),
  };
  const { leftOut } = useBranches(scope, "Main", Boolean(data?.model));
  const onlyElsewhere =
    !state.branch &&
    !state.hardware &&
    !state.study &&
    data?.curves.length === 0 &&
    data.cautions.length === 0 &&
    leftOut.length > 0;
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
      {(data?.model || frontier.error || state.study || studies.length > 0) && (
        <FilterBar onClear={NARROWING.some((name) => state[name]) && (() => set(cleared(NARROWING)))}>
          <Select
            label="Study"
            unset="None"
            value={state.study}
            options={studies.map(({ name }) => name)}
            onChange={(study) => set({ study, model: null, lengths: null, ...cleared(NARROWING) })}
          />
          <WorkloadFilters
            workload={data}
            onChange={(workload) => set({ ...workload, hardware: null, precision: null, framework: null })}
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
          {!state.study && data?.model !== null && (
            <>
              <BranchFilter value={state} onChange={set} scope={scope} usual="Main" />
              <InputFilter
                label="As of"
                type="date"
                value={state.asOf}
                onChange={(asOf) => set({ asOf, build: null })}
              />
              <FacetFilters
                names={["build"]}
                values={state}
                onChange={({ build }) => set({ build, asOf: null })}
                scope={{ model: data?.model }}
              />
            </>
          )}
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
          <HardwareToggles
            all={data.allHardware}
            shown={data.allHardware.filter((name) => isHardwareAmong(name, state.hardware))}
            onChange={(hardware) => set({ hardware })}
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
                    <>
                      <CompareLink ids={loaded.at.map(({ best }) => best?.runId)}>Compare these runs</CompareLink>
                      <Select
                        label="Relative to"
                        required
                        value={loaded.relativeTo}
                        options={loaded.at.map(({ hardware }) => hardware)}
                        onChange={(relativeTo) => set({ relativeTo })}
                      />
                    </>
                  }
                />
              )}
              {loaded.lengths && (
                <CapacityPanel
                  filters={frontier.isPlaceholderData ? null : runFilters(loaded, state)}
                  usualLimits={loaded.targetLimits}
                />
              )}
            </>
          ) : (
            <Card>
              <Empty upload title="No hardware to compare yet">
                Post runs of one model on two kinds of GPU, each with its gpus field
                {studies.length > 0 && ", or choose a study"}.
              </Empty>
            </Card>
          )
        }
      </Loaded>
      {data?.model && !frontier.error && !state.study && (
        <Loaded query={grid} height={160}>
          {(loaded) => <CoverageGrid grid={loaded} />}
        </Loaded>
      )}
    </>
  );
}
