"use client";

import { uniqBy } from "es-toolkit";
import type { LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { ErrorLine } from "@/components/ui/form";
import { useApi } from "@/lib/client/api";
import { type Dimension, dimensionOf } from "@/lib/domain/runs/dimensions";
import { isPresent } from "@/lib/util/collections";
import { type Given, SECTIONS, sectionOf } from "./dimension-words";
import { keysOf } from "./runs-address";

export const PICKER_ROW = "flex w-full items-baseline gap-2 rounded px-2 py-1 text-left hover:bg-raised";

interface DimensionListProps {
  filters: Given;
  /** Listed even if no matching run has them. */
  also?: Dimension[];
  offers(dimension: Dimension): boolean;
  row(dimension: Dimension, name: ReactNode): ReactNode;
}

/** What the matching runs have. A key that is typed in full is offered too, since only the latest runs are looked at. */
export function DimensionList({ filters, also = [], offers, row }: DimensionListProps): ReactNode {
  const [search, setSearch] = useState("");
  const { data, error } = useApi("/dimensions", { query: { where: filters } });
  const words = search.toLowerCase().split(/\s+/);
  const known = [...(data?.items ?? []), ...also, { key: search.trim() }].map(({ key }) => dimensionOf(key));
  const found = uniqBy(known.filter(isPresent), ({ path }) => path.join()).filter(
    (each) => offers(each) && words.every((word) => `${each.label} ${each.key}`.toLowerCase().includes(word)),
  );
  return (
    <>
      <input
        type="search"
        aria-label="Find a field, setting, label or metric"
        placeholder="Find a field, setting, label or metric…"
        className="control w-full"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <div aria-busy={!data && !error} className="-mx-2 mt-2 h-[min(32rem,60vh)] overflow-y-auto border-b">
        <ErrorLine error={error} />
        {data && found.length === 0 && <p className="py-8 text-center text-muted">Nothing has that name.</p>}
        {SECTIONS.map((section) => {
          const own = found.filter((each) => sectionOf(each) === section);
          return (
            own.length > 0 && (
              <fieldset key={section} className="mb-2 min-w-0">
                <legend className="px-2 py-1 font-medium text-muted text-xs">{section}</legend>
                <div className="grid grid-cols-2 sm:grid-cols-3">
                  {own.map((each) =>
                    row(
                      each,
                      <span className="min-w-0 [overflow-wrap:anywhere]">
                        {each.label} <span className="text-muted text-xs">{each.unit}</span>
                      </span>,
                    ),
                  )}
                </div>
              </fieldset>
            )
          );
        })}
      </div>
    </>
  );
}

interface DimensionPickerProps extends Pick<DimensionListProps, "filters"> {
  title: string;
  icon: LucideIcon;
  /** The button's text, where that says more than the title. */
  label?: string;
  chosen: Dimension[];
  offers?(dimension: Dimension): boolean;
  /** Given their keys, which may be none, or null for the usual choice. */
  onChange(keys: string | null): void;
}

/** A button that opens a list to tick. Each tick applies at once. */
export function DimensionPicker({
  title,
  label = title,
  icon,
  filters,
  chosen,
  offers,
  onChange,
}: DimensionPickerProps): ReactNode {
  const [open, setOpen] = useState(false);
  const checkbox = (dimension: Dimension, name: ReactNode): ReactNode => {
    const others = chosen.filter(({ path }) => path.join() !== dimension.path.join());
    const checked = others.length < chosen.length;
    return (
      <label key={dimension.key} className={PICKER_ROW}>
        <input
          type="checkbox"
          className="translate-y-0.5 accent-accent"
          checked={checked}
          onChange={() => onChange(keysOf(checked ? others : [...chosen, dimension]))}
        />
        {name}
      </label>
    );
  };
  return (
    <>
      <Button icon={icon} className="max-w-full" onClick={() => setOpen(true)}>
        <span className="max-w-72 truncate">{label}</span>
      </Button>
      {open && (
        <Dialog wide title={title} onClose={() => setOpen(false)}>
          <DimensionList
            filters={filters}
            also={chosen}
            // A list of keys has commas between them.
            offers={(each) => !each.key.includes(",") && (offers?.(each) ?? true)}
            row={checkbox}
          />
          <div className="mt-3 flex justify-end gap-2">
            <Button onClick={() => onChange(null)}>Reset</Button>
            <Button look="primary" onClick={() => setOpen(false)}>
              Done
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
