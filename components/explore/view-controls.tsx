"use client";

import type { ReactNode } from "react";
import type { Given } from "@/components/runs/dimension-words";
import { FilterBar, Segmented, Select } from "@/components/ui/filters";
import type { Filters, SetFilters } from "@/lib/client/filters";
import type { Exploration } from "@/lib/domain/explore/explore";
import { NONE } from "@/lib/domain/explore/none";
import { betterOf, dimensionOrMetric } from "@/lib/domain/explore/values";
import type { ASKED, SHOWN } from "./address";
import { ViewPicker } from "./view-picker";

type Name = (typeof ASKED)[number] | (typeof SHOWN)[number];
export type ViewState = Filters<Name>;

const BETTER = [
  { value: "higher", label: "Highest" },
  { value: "lower", label: "Lowest" },
];
const CHARTS = [
  { value: "points", label: "By setting" },
  { value: "frontier", label: "Frontier" },
  { value: "parallel", label: "Parallel coordinates" },
];

interface ViewControlsProps {
  /** Absent after a refusal, which these controls can put right. */
  found?: Exploration;
  state: ViewState;
  filters: Given;
  onChange: SetFilters<Name>;
}

export function ViewControls({ found, state, filters, onChange }: ViewControlsProps): ReactNode {
  const { varies = [], measures = [], view, tradeOff = null, along = null } = found ?? {};
  const listed = (name: "color" | "facet"): string[] =>
    state[name] === NONE ? [] : (state[name]?.split(",") ?? view?.[name] ?? []);
  const [x, y] = [state.x ?? view?.x, state.y ?? view?.y];
  const hasFrontier = Boolean(x && betterOf(dimensionOrMetric(x)) && view?.better);
  const setting =
    along ?? found?.effects.find(({ key }) => !view?.color.includes(key) && !view?.facet.includes(key))?.key;
  const charts = CHARTS.filter(({ value }) =>
    value === "parallel"
      ? varies.length > 2 || state.chart === value
      : value === "frontier"
        ? tradeOff || hasFrontier
        : setting || !hasFrontier,
  );
  const chart = state.chart === "parallel" ? "parallel" : hasFrontier ? "frontier" : "points";
  function show(chosen: string): void {
    const across =
      chosen === "frontier" && !hasFrontier ? tradeOff : chosen === "points" && hasFrontier ? setting : undefined;
    onChange({ chart: chosen === "parallel" ? chosen : null, ...(across && { x: across, xScale: null }) });
  }
  return (
    <FilterBar>
      <ViewPicker
        label="Y"
        chosen={y ? [y] : []}
        likely={measures}
        filters={filters}
        onChange={([key]) => onChange({ y: key, better: null, yScale: null })}
      />
      {y && dimensionOrMetric(y).type === "number" && (state.better || !betterOf(dimensionOrMetric(y))) && (
        <Select
          label="Best"
          unset="None"
          value={state.better}
          options={BETTER}
          onChange={(better) => onChange({ better })}
        />
      )}
      {chart !== "parallel" && (
        <ViewPicker
          label="X"
          chosen={x ? [x] : []}
          likely={[...varies, ...measures]}
          filters={filters}
          onChange={([key]) => onChange({ x: key, xScale: null })}
        />
      )}
      <ViewPicker
        several
        label="Colour"
        chosen={listed("color")}
        likely={varies}
        filters={filters}
        onChange={(keys) => onChange({ color: keys.join() || NONE, by: null })}
      />
      {chart !== "parallel" && (
        <ViewPicker
          several
          label="Facet"
          chosen={listed("facet")}
          likely={varies}
          filters={filters}
          onChange={(keys) => onChange({ facet: keys.join() || NONE })}
        />
      )}
      {found && charts.length > 1 && (
        <div className="max-w-full xl:ml-auto">
          <Segmented label="Chart" value={chart} options={charts} onChange={show} />
        </div>
      )}
    </FilterBar>
  );
}
