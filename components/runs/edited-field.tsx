"use client";

import clsx from "clsx";
import { type ReactNode, useId } from "react";
import { valueLabel } from "@/components/ui/value-labels";
import { useBoard } from "@/lib/client/session";
import type { EditableField } from "@/lib/domain/runs/selection";
import { capitalised } from "@/lib/util/text";

interface EditedFieldProps {
  field: EditableField;
  /** Null once it is cleared, and undefined while it is as it was. */
  typed: string | null | undefined;
  onChange(typed: string | null | undefined): void;
}

const BOOLEAN_WORDS: Partial<Record<string, string>> = { true: "Yes", false: "No" };

/** One field of one run or many. Where they differ, an empty box leaves each its own, and only Clear clears them. */
export function EditedField({ field, typed, onChange }: EditedFieldProps): ReactNode {
  const { key, label, description, options, value, varies } = field;
  const id = useId();
  const hardware = useBoard().data?.hardware;
  const suggestions = key === "hardware" ? hardware : undefined;
  const isChanged = typed !== undefined;
  const text = (isChanged ? typed : value) ?? "";
  const blank = typed === null ? "Cleared" : varies ? "Mixed" : "";
  const control = {
    id,
    value: text,
    title: description ? capitalised(description) : undefined,
    className: clsx("control w-full", isChanged && "border-accent bg-accent/5"),
    onChange: ({ target }: { target: { value: string } }) =>
      onChange(target.value === (value ?? "") ? undefined : target.value || null),
  };
  const action = isChanged ? "Undo" : varies ? "Clear" : null;
  return (
    <div className={clsx("flex min-w-0 flex-col justify-end gap-1 relative", key === "model" && "sm:col-span-2")}>
      <div className="flex items-baseline justify-between gap-2 text-xs">
        <label htmlFor={id} className="min-w-0 font-medium [overflow-wrap:anywhere]">
          {/* A long setting breaks at a dot. */}
          {label.split(/(?<=\.)/).map((part, at, parts) => (
            <span key={parts.slice(0, at + 1).join("")}>
              {part}
              <wbr />
            </span>
          ))}
        </label>
        {action && (
          <button
            type="button"
            className={isChanged ? "text-accent hover:underline" : "text-muted hover:text-ink hover:underline"}
            onClick={() => onChange(isChanged ? undefined : null)}
          >
            {action}
            <span className="sr-only"> {label}</span>
          </button>
        )}
      </div>
      {options ? (
        <select {...control} className={clsx(control.className, !text && "text-muted")}>
          <option value="">{blank}</option>
          {options.map((option) => (
            <option key={option} value={option} className="text-ink">
              {BOOLEAN_WORDS[option] ?? capitalised(valueLabel(key, option))}
            </option>
          ))}
        </select>
      ) : (
        <input {...control} placeholder={blank} autoComplete="off" list={suggestions && `${id}-list`} />
      )}
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
      )}
    </div>
  );
}
