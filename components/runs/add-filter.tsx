"use client";

import { omit } from "es-toolkit";
import { Plus } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, valuesOf } from "@/components/ui/form";
import { Loaded } from "@/components/ui/states";
import { useApi } from "@/lib/client/api";
import type { Dimension, Value } from "@/lib/domain/runs/dimensions";
import { plural } from "@/lib/util/display";
import { DimensionList, PICKER_ROW } from "./dimension-picker";
import { absenceInWords, filterInWords, formatValue, type Given, isMeasured } from "./dimension-words";

const FLAGS = ["regressed", "unresolved"];
const MOST_VALUES = 100;

interface ValueProps {
  dimension: Dimension;
  /** Less any on this dimension. */
  filters: Given;
  /** Null asks for the runs that have no value. */
  onChoose(value: Value): void;
}

function ValuesInUse({ dimension, filters, onChoose }: ValueProps): ReactNode {
  return (
    <Loaded
      query={useApi("/run-groups", { query: { where: filters, by: dimension.key, limit: MOST_VALUES } })}
      height={120}
    >
      {({ items, nextCursor }) => (
        <div className="-mx-2 max-h-64 overflow-y-auto">
          {items.map(({ group: { [dimension.key]: value = null }, runs }) => (
            <button key={JSON.stringify(value)} type="button" className={PICKER_ROW} onClick={() => onChoose(value)}>
              <span className="min-w-0 flex-1 [overflow-wrap:anywhere]">
                {value === null ? absenceInWords(dimension.key) : formatValue(dimension, value)}
              </span>
              <span className="whitespace-nowrap text-muted text-xs tabular-nums">{plural(runs, "run")}</span>
            </button>
          ))}
          {nextCursor && <p className="px-2 py-1 text-muted text-xs">There are more. Type the one that you want.</p>}
        </div>
      )}
    </Loaded>
  );
}

function ValueForm({ onBack, ...props }: ValueProps & { onBack(): void }): ReactNode {
  const { dimension, onChoose } = props;
  const { type, unit, key } = dimension;
  const takesValue = type === "text" || type === "mixed";
  const takesRange = type === "number" || type === "mixed";
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const { value, from = "", to = "" } = valuesOf(event.currentTarget);
    if (value || from || to) onChoose(value ?? `${from}..${to}`);
  }
  const withUnit = (label: string): string => (unit ? `${label} (${unit})` : label);
  return (
    <form onSubmit={submit} className="flex flex-col gap-3">
      {!isMeasured(dimension) && type !== "time" && !key.includes(",") && <ValuesInUse {...props} />}
      <div className="grid auto-cols-fr grid-flow-col gap-3 empty:hidden">
        {takesValue && <Field label={withUnit("Exactly")} name="value" />}
        {type === "time" && <Field label="From" name="from" type="date" />}
        {type === "time" && <Field label="To" name="to" type="date" />}
        {takesRange && <Field label={withUnit("At least")} name="from" type="number" />}
        {takesRange && <Field label={withUnit("At most")} name="to" type="number" />}
      </div>
      <div className="flex justify-end gap-2">
        {isMeasured(dimension) && (
          <Button look="quiet" className="mr-auto" onClick={() => onChoose(null)}>
            Runs without it
          </Button>
        )}
        <Button onClick={onBack}>Back</Button>
        {type !== "boolean" && (
          <Button type="submit" look="primary">
            Apply
          </Button>
        )}
      </div>
    </form>
  );
}

interface AddFilterProps {
  filters: Given;
  onAdd(changes: Record<string, string | null>): void;
}

export function AddFilter({ filters, onAdd }: AddFilterProps): ReactNode {
  const [step, setStep] = useState<"closed" | "list" | Dimension>("closed");
  function add(changes: Record<string, string | null>): void {
    onAdd(changes);
    setStep("closed");
  }
  function valueForm(dimension: Dimension): ReactNode {
    const { key } = dimension;
    const without = filters.without?.split(",").filter((each) => each && each !== key) ?? [];
    // The ISL/OSL menu would outrank a filter on either, so it becomes the two filters that it stands for.
    const lengths = (key === "isl" || key === "osl") && {
      lengths: null,
      isl: filters.isl ?? null,
      osl: filters.osl ?? null,
    };
    return (
      <ValueForm
        dimension={dimension}
        filters={{ ...omit(filters, [key]), without: without.join() }}
        onBack={() => setStep("list")}
        onChoose={(value) =>
          add({
            ...lengths,
            [key]: value?.toString() ?? null,
            without: (value === null ? [...without, key] : without).join(),
          })
        }
      />
    );
  }
  return (
    <>
      <Button icon={Plus} aria-label="Add a filter" onClick={() => setStep("list")}>
        Filter
      </Button>
      {step === "list" && (
        <Dialog wide title="Filter by" onClose={() => setStep("closed")}>
          <DimensionList
            filters={filters}
            offers={({ key }) => key !== "startedAt"}
            row={(each, name) => (
              <button key={each.key} type="button" className={PICKER_ROW} onClick={() => setStep(each)}>
                {name}
              </button>
            )}
          />
          <div className="mt-3 flex flex-wrap gap-2">
            {FLAGS.map((name) => (
              <Button key={name} icon={Plus} onClick={() => add({ [name]: "true" })}>
                {filterInWords(name, "true")}
              </Button>
            ))}
            <Button className="ml-auto" onClick={() => setStep("closed")}>
              Cancel
            </Button>
          </div>
        </Dialog>
      )}
      {typeof step === "object" && (
        <Dialog title={`Filter by ${step.label}`} onClose={() => setStep("closed")}>
          {valueForm(step)}
        </Dialog>
      )}
    </>
  );
}
