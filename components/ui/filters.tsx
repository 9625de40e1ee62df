"use client";

import clsx from "clsx";
import { ChevronDown, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "./button";

export type Option = string | { value: string; label: string };

export const asOption = (option: Option): Exclude<Option, string> =>
  typeof option === "string" ? { value: option, label: option } : option;

interface FilterBarProps {
  /** Given when there is something to clear. */
  onClear?: (() => void) | false;
  /** There is nothing to filter. */
  hidden?: boolean;
  children: ReactNode;
}

export function FilterBar({ onClear, hidden, children }: FilterBarProps): ReactNode {
  if (hidden) return null;
  return (
    <div className="flex flex-wrap items-center gap-2 print:hidden">
      {children}
      {onClear && (
        <Button look="quiet" icon={X} onClick={onClear}>
          Clear
        </Button>
      )}
    </div>
  );
}

const CHIP =
  "relative inline-flex h-8 max-w-full items-center gap-1.5 rounded-md border px-2.5 has-focus-visible:outline-2 has-focus-visible:outline-accent";

interface SelectProps {
  label: string;
  value: string | null | undefined;
  options: Option[] | undefined;
  onChange(value: string | null): void;
  /** There is no "All": something is always chosen. */
  required?: boolean;
  /** What choosing nothing is called. Unless that is "All", the chip says it. */
  unset?: string;
}

/** The browser's own menu under a chip, so that it works by keyboard and on a phone. */
export function Select({ label, value, options = [], onChange, required, unset = "All" }: SelectProps): ReactNode {
  const choices = options.map(asOption);
  if (value && !choices.some((choice) => choice.value === value)) choices.unshift(asOption(value));
  if (choices.length === 0) return null;
  return (
    <span className={clsx(CHIP, value && !required ? "border-accent/40 bg-accent/10" : "bg-surface hover:bg-raised")}>
      <span className="whitespace-nowrap text-muted" aria-hidden>
        {label}
      </span>
      {(value || unset !== "All") && (
        <span className="max-w-72 truncate font-medium" aria-hidden>
          {choices.find((choice) => choice.value === value)?.label ?? unset}
        </span>
      )}
      <ChevronDown size={13} className="shrink-0 text-muted" aria-hidden />
      <select
        aria-label={label}
        value={value ?? ""}
        onChange={(event) => onChange(event.target.value || null)}
        className="absolute inset-0 w-full bg-surface opacity-0"
      >
        {(!required || !value) && <option value="">{required ? "" : unset}</option>}
        {choices.map((choice) => (
          <option key={choice.value} value={choice.value}>
            {choice.label}
          </option>
        ))}
      </select>
    </span>
  );
}

/** A filter that a link set, and that has no menu. */
export function LinkedFilter({ label, onRemove }: { label: string; onRemove(): void }): ReactNode {
  return (
    <span className={clsx(CHIP, "border-accent/40 bg-accent/10 pr-0.5")}>
      <span className="max-w-96 truncate font-medium" title={label}>
        {label}
      </span>
      <Button look="quiet" icon={X} aria-label={`Remove the filter ${label}`} onClick={onRemove} />
    </span>
  );
}

interface InputProps {
  label: string;
  value: string | null;
  onChange(value: string | null): void;
  type?: "search" | "date" | "number";
  placeholder?: string;
  unit?: string;
}

const TYPING_PAUSE_MS = 350;

/** Applies itself once typing pauses, and at once on Enter or on leaving it. */
export function InputFilter({ label, value, onChange, type = "search", placeholder, unit }: InputProps): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  useEffect(() => {
    if (typed === null) return;
    if (typed === (value ?? "")) return setTyped(null);
    const timer = setTimeout(() => onChange(typed || null), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, value, onChange]);
  function applyNow(): void {
    if (typed !== null) onChange(typed || null);
    setTyped(null);
  }
  return (
    <label className={clsx(CHIP, type !== "number" && value ? "border-accent/40 bg-accent/10" : "bg-surface")}>
      <span className={type === "search" ? "sr-only" : "whitespace-nowrap text-muted"}>{label}</span>
      <input
        type={type}
        value={typed ?? value ?? ""}
        placeholder={placeholder}
        min={type === "number" ? 0 : undefined}
        step={type === "number" ? "any" : undefined}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={applyNow}
        onKeyDown={({ key }) => key === "Enter" && applyNow()}
        className={clsx(
          "min-w-0 bg-transparent outline-none placeholder:text-muted",
          { search: "w-44", number: "w-16 font-medium tabular-nums", date: "w-28" }[type],
          type === "date" && !value && "text-muted",
        )}
      />
      {unit && <span className="whitespace-nowrap text-muted">{unit}</span>}
    </label>
  );
}

export function Segmented({
  label,
  value,
  options,
  onChange,
}: {
  label: string;
  value: string;
  options: Option[];
  onChange(value: string): void;
}): ReactNode {
  return (
    <fieldset
      aria-label={label}
      className="inline-flex min-h-8 min-w-0 max-w-full flex-wrap rounded-md bg-raised p-0.5"
    >
      {options.map(asOption).map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
          className={clsx(
            "h-7 whitespace-nowrap rounded px-2.5 font-medium",
            option.value === value ? "bg-surface shadow-xs" : "text-muted hover:text-ink",
          )}
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}
