"use client";

import { uniq } from "es-toolkit";
import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { DimensionList, PICKER_ROW } from "@/components/runs/dimension-picker";
import type { Given } from "@/components/runs/dimension-words";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { labelOf } from "@/lib/domain/explore/words";
import { listInWords } from "@/lib/util/text";

interface ViewPickerProps {
  label: string;
  chosen: string[];
  /** Offered first, above all that the runs have. */
  likely: string[];
  filters: Given;
  /** Whether several may be ticked, or none. Otherwise a click chooses one, and closes the list. */
  several?: boolean;
  onChange(keys: string[]): void;
}

/** A chip that says what an axis, the colour or the facet is, and opens the list of what else it could be. */
export function ViewPicker({ label, chosen, likely, filters, several, onChange }: ViewPickerProps): ReactNode {
  const [open, setOpen] = useState(false);
  const text = listInWords(chosen.map(labelOf), 2) || "None";
  function choose(key: string): void {
    onChange(!several ? [key] : chosen.includes(key) ? chosen.filter((each) => each !== key) : [...chosen, key]);
    setOpen(Boolean(several));
  }
  return (
    <>
      <Button className="max-w-full" aria-label={`${label}: ${text}`} onClick={() => setOpen(true)}>
        <span className="font-normal text-muted">{label}</span>
        <span className="max-w-64 truncate">{text}</span>
        <ChevronDown size={13} className="shrink-0 text-muted" aria-hidden />
      </Button>
      {open && (
        <Dialog wide title={label} onClose={() => setOpen(false)}>
          <fieldset
            aria-label="Likely choices"
            className="mb-3 flex max-h-32 min-w-0 flex-wrap gap-1.5 overflow-y-auto empty:hidden"
          >
            {uniq([...likely, ...chosen]).map((key) => (
              <Button
                key={key}
                look={chosen.includes(key) ? "primary" : "plain"}
                aria-pressed={chosen.includes(key)}
                className="max-w-full"
                onClick={() => choose(key)}
              >
                <span className="truncate">{labelOf(key)}</span>
              </Button>
            ))}
          </fieldset>
          <DimensionList
            filters={filters}
            // A list of keys has commas between them.
            offers={({ key }) => !(several && key.includes(","))}
            row={({ key }, name) => (
              <button
                key={key}
                type="button"
                aria-pressed={chosen.includes(key)}
                className={`${PICKER_ROW} aria-pressed:bg-accent/10`}
                onClick={() => choose(key)}
              >
                {name}
              </button>
            )}
          />
          <div className="mt-3 flex justify-end gap-2">
            {several && <Button onClick={() => onChange([])}>None</Button>}
            <Button look={several ? "primary" : "plain"} onClick={() => setOpen(false)}>
              {several ? "Done" : "Cancel"}
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
