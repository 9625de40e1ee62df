"use client";

import { Plus, X } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type FormEvent, type ReactNode, useState } from "react";
import { DimensionList, PICKER_ROW } from "@/components/runs/dimension-picker";
import type { Given } from "@/components/runs/dimension-words";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { InputFilter } from "@/components/ui/filters";
import { Field, valuesOf } from "@/components/ui/form";
import { changeFilters } from "@/lib/client/filters";
import { limitNamed, nameOfLimit, SIDE_SIGNS } from "@/lib/domain/explore/limits";
import { betterOf, dimensionOrMetric, metricOf } from "@/lib/domain/explore/values";
import type { Dimension } from "@/lib/domain/runs/dimensions";
import { limitParamsIn } from "./address";

const USUAL = ["ttft.p99", "tpot.p99", "e2e.p99", "user_throughput.p50"].map(dimensionOrMetric);
const SIDES = [
  { value: "max", label: "At most" },
  { value: "min", label: "At least" },
];

/** The address's `max.METRIC` and `min.METRIC`, as the API takes them. */
export function useLimitParams(): Record<string, string> {
  return limitParamsIn(Object.fromEntries(useSearchParams()));
}

interface LimitsEditorProps {
  /** Of the runs whose metrics are offered. */
  filters: Given;
  /** In place of writing the address. Null removes a limit. */
  onChange?(changes: Record<string, string | null>): void;
}

/** A chip for each limit in the address, and a button that adds one. It goes in a `FilterBar`. */
export function LimitsEditor({ filters, onChange = changeFilters }: LimitsEditorProps): ReactNode {
  const given = useLimitParams();
  const [step, setStep] = useState<"closed" | "list" | Dimension>("closed");
  function add(event: FormEvent<HTMLFormElement>, dimension: Dimension): void {
    event.preventDefault();
    const { side, limit = null } = valuesOf(event.currentTarget);
    onChange({ [nameOfLimit({ side: side === "min" ? side : "max", metric: metricOf(dimension) ?? "" })]: limit });
    setStep("closed");
  }
  const chips = Object.entries(given).map(([name, value]) => {
    const { side = "max", metric = "" } = limitNamed(name) ?? {};
    const { label, unit } = dimensionOrMetric(metric);
    return (
      <span key={name} className="inline-flex max-w-full items-center">
        <InputFilter
          type="number"
          label={`${label} ${SIDE_SIGNS[side]}`}
          unit={unit}
          value={value}
          // An emptied box is about to be typed in, and must not vanish.
          onChange={(limit) => limit && onChange({ [name]: limit })}
        />
        <Button
          look="quiet"
          icon={X}
          aria-label={`Remove the limit on ${label}`}
          onClick={() => onChange({ [name]: null })}
        />
      </span>
    );
  });
  return (
    <>
      {chips}
      <Button icon={Plus} aria-label="Add a limit" onClick={() => setStep("list")}>
        Limit
      </Button>
      {step === "list" && (
        <Dialog wide title="Limit a metric" onClose={() => setStep("closed")}>
          <div className="mb-3 flex flex-wrap gap-2">
            {USUAL.map((each) => (
              <Button key={each.key} onClick={() => setStep(each)}>
                {each.label}
              </Button>
            ))}
          </div>
          <DimensionList
            filters={filters}
            offers={(each) => metricOf(each) !== null}
            row={(each, name) => (
              <button key={each.key} type="button" className={PICKER_ROW} onClick={() => setStep(each)}>
                {name}
              </button>
            )}
          />
          <div className="mt-3 flex justify-end">
            <Button onClick={() => setStep("closed")}>Cancel</Button>
          </div>
        </Dialog>
      )}
      {typeof step === "object" && (
        <Dialog title={`Limit ${step.label}`} onClose={() => setStep("closed")}>
          <form onSubmit={(event) => add(event, step)} className="flex flex-col gap-3">
            <div className="grid grid-cols-2 gap-3">
              <Field label={step.unit ? `Limit (${step.unit})` : "Limit"} name="limit" type="number" required />
              <Field
                label="Side"
                name="side"
                options={SIDES}
                defaultValue={betterOf(step) === "higher" ? "min" : "max"}
              />
            </div>
            <div className="flex justify-end gap-2">
              <Button onClick={() => setStep("list")}>Back</Button>
              <Button type="submit" look="primary">
                Apply
              </Button>
            </div>
          </form>
        </Dialog>
      )}
    </>
  );
}
