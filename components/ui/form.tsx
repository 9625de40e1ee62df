"use client";

import { type ComponentProps, type FormEvent, type ReactNode, useId, useRef, useState } from "react";
import { useWrite } from "@/lib/client/api";
import { Button, type ButtonLook } from "./button";
import { asOption, type Option } from "./filters";
import { inFormWords, labelsIn } from "./form-words";
import { Notice } from "./status";

/** A form's trimmed text by field name. A field left blank is absent. */
export type Values = Partial<Record<string, string>>;

export function valuesOf(form: HTMLFormElement): Values {
  return Object.fromEntries(
    [...new FormData(form)].flatMap(([name, value]) =>
      typeof value === "string" && value.trim() ? [[name, value.trim()]] : [],
    ),
  );
}

export const asNumber = (text: string | undefined): number | undefined =>
  text === undefined ? undefined : Number(text);

type FieldProps = Pick<ComponentProps<"input">, "type" | "required" | "placeholder" | "autoComplete" | "min"> & {
  label: string;
  name: string;
  hint?: string;
  defaultValue?: string | number | null;
  /** Makes it a menu. */
  options?: Option[];
  /** Offered as the reader types. */
  suggestions?: string[];
  /** Makes it a text area. */
  rows?: number;
};

export function Field({ label, hint, options, suggestions, rows, type, defaultValue, ...rest }: FieldProps): ReactNode {
  const id = useId();
  const shared = {
    ...rest,
    id,
    defaultValue: defaultValue ?? undefined,
    "aria-describedby": hint ? `${id}-hint` : undefined,
  };
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="font-medium text-xs">
        {label}
      </label>
      {options ? (
        <select {...shared} className="control">
          {options.map(asOption).map(({ value, label: text }) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      ) : rows ? (
        <textarea {...shared} rows={rows} className="control h-auto py-1.5" />
      ) : (
        <input
          {...shared}
          type={type}
          step={type === "number" ? "any" : undefined}
          list={suggestions && `${id}-list`}
          className="control"
        />
      )}
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
      )}
      {hint && (
        <p id={`${id}-hint`} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

export function ErrorLine({ error }: { error: Error | null }): ReactNode {
  return (
    error && (
      <div role="alert">
        <Notice tone="bad">{error.message}</Notice>
      </div>
    )
  );
}

export interface FormProps<Result> {
  submit: string;
  submitLook?: ButtonLook;
  /** There is nothing to send yet. */
  disabled?: boolean;
  onSubmit(values: Values): Promise<Result>;
  onDone?(result: Result): void;
  onCancel?(): void;
  children?: ReactNode;
}

/** Sends itself, shows the server's refusal in place, and refreshes the page's data on success. */
export function Form<Result>({
  submit,
  submitLook = "primary",
  disabled,
  onSubmit,
  onDone,
  onCancel,
  children,
}: FormProps<Result>): ReactNode {
  const write = useWrite(onSubmit);
  // A second click can come before the first has disabled the button.
  const isSending = useRef(false);
  const [labels, setLabels] = useState<Record<string, string>>({});
  function send(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    event.stopPropagation();
    if (isSending.current) return;
    isSending.current = true;
    setLabels(labelsIn(event.currentTarget));
    write
      .mutateAsync(valuesOf(event.currentTarget))
      .then(onDone, () => {})
      .finally(() => {
        isSending.current = false;
      });
  }
  return (
    <form onSubmit={send} onInput={() => write.isError && write.reset()} className="flex flex-col gap-3">
      {children}
      <ErrorLine error={write.error && new Error(inFormWords(write.error.message, labels))} />
      <div className="mt-1 flex justify-end gap-2">
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button type="submit" look={submitLook} disabled={disabled || write.isPending}>
          {submit}
        </Button>
      </div>
    </form>
  );
}
