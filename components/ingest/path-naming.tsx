"use client";

import clsx from "clsx";
import { type ReactNode, useId, useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/page";
import { type PathPart, type PathTemplate, patternOf } from "@/lib/domain/ingest/path-template";
import { keyOf } from "@/lib/domain/ingest/table";
import { dimensionOf } from "@/lib/domain/runs/dimensions";
import { listInWords } from "@/lib/util/text";

const FOR_NUMBERS = ["gpus", "concurrency", "requestRate", "isl", "osl"];
const FOR_TEXT = ["variant", "model", "hardware", "framework", "precision", "topology", "build"];

const labelOf = (field: string): string => dimensionOf(field)?.label ?? field;

function Part({
  part,
  field,
  open,
  onClick,
}: {
  part: PathPart;
  field?: string;
  open: boolean;
  onClick(): void;
}): ReactNode {
  const others = part.values.length - 1;
  return (
    <span className="flex min-w-0 items-start">
      <button
        type="button"
        aria-expanded={open}
        aria-label={`${listInWords(part.values, 3)}: ${field ? labelOf(field) : "name this part"}`}
        onClick={onClick}
        className="group flex min-w-0 flex-col items-stretch rounded-md"
      >
        <span
          className={clsx(
            "flex h-7 max-w-full items-center justify-center rounded-md border font-mono text-xs group-hover:border-accent",
            field
              ? "border-accent bg-accent/10 px-1.5 text-accent"
              : others > 0
                ? "border-muted/60 border-dashed bg-raised px-1.5"
                : "border-transparent px-0.5 text-muted",
            open && "border-accent! border-solid",
          )}
        >
          <span className="max-w-64 truncate">{part.example}</span>
        </span>
        <span className={clsx("h-4 px-0.5 text-[11px] leading-5", field ? "font-medium text-accent" : "text-muted")}>
          {field ? labelOf(field) : others > 0 && `+${others}`}
        </span>
      </button>
      <span className="font-mono text-muted text-xs leading-7">{part.after}</span>
    </span>
  );
}

function Choices({
  part,
  field,
  onName,
}: {
  part: PathPart;
  field?: string;
  onName(field: string | null): void;
}): ReactNode {
  const own = field?.includes(".") ? field.slice(field.indexOf(".") + 1) : undefined;
  const [key, setKey] = useState(own ?? part.aroundNumber?.find(Boolean) ?? "");
  const nameOwn = (map: string): void => onName(`${map}.${keyOf(key.trim())}`);
  return (
    <fieldset
      className="flex min-w-0 flex-col gap-2 rounded-md bg-raised p-3"
      onKeyDown={({ key }) => key === "Escape" && onName(field ?? null)}
    >
      <legend className="sr-only">Name this part</legend>
      <p className="[overflow-wrap:anywhere]">
        What {part.values.length > 1 ? "are" : "is"} <span className="font-medium">{listInWords(part.values, 6)}</span>?
      </p>
      <div className="flex flex-wrap gap-1.5">
        {[...(part.aroundNumber ? FOR_NUMBERS : []), ...(part.onlyNumber ? [] : FOR_TEXT)].map((each) => (
          <Button key={each} look={each === field ? "primary" : "plain"} onClick={() => onName(each)}>
            {labelOf(each)}
          </Button>
        ))}
      </div>
      <form
        className="flex flex-wrap items-center gap-1.5"
        onSubmit={(event) => {
          event.preventDefault();
          nameOwn("label");
        }}
      >
        <input
          aria-label="Your own name"
          placeholder="Or your own name"
          className="control w-40"
          required
          pattern=".*\w.*"
          value={key}
          onChange={({ target }) => setKey(target.value)}
        />
        <Button type="submit" disabled={!key.trim()}>
          As a label
        </Button>
        <Button disabled={!key.trim()} onClick={() => nameOwn("profile")}>
          As a serving setting
        </Button>
        {field && (
          <Button look="quiet" className="ml-auto" onClick={() => onName(null)}>
            Remove the name
          </Button>
        )}
      </form>
    </fieldset>
  );
}

interface PathNamingProps {
  template: PathTemplate;
  pattern: string;
  onPattern(pattern: string): void;
}

export function PathNaming({ template, pattern, onPattern }: PathNamingProps): ReactNode {
  const id = useId();
  const [clicked, setClicked] = useState<ReadonlyMap<string, string>>(new Map());
  const [openId, setOpenId] = useState<string>();
  // A pattern that was typed, or written for other files, is no longer what was clicked.
  const fields = patternOf(template, clicked) === pattern ? clicked : new Map<string, string>();
  const open = template.names.flat().find((part) => part.id === openId);
  function name(part: PathPart, field: string | null): void {
    // Two texts can make one name, but two numbers cannot make one count.
    const next = new Map(
      [...fields].filter(([other, its]) => other !== part.id && !(its === field && FOR_NUMBERS.includes(its))),
    );
    if (field) next.set(part.id, field);
    setClicked(next);
    setOpenId(undefined);
    onPattern(patternOf(template, next));
  }
  return (
    <Card title="Paths" note="Click a part to say what it is. The boxed parts differ from run to run.">
      <div className="flex flex-col gap-3">
        <div className="flex flex-wrap items-start gap-y-2">
          {template.names.map((parts, level) => (
            <span key={parts[0]?.id} className="flex min-w-0 flex-wrap items-start gap-y-2">
              {parts.map((part) => (
                <Part
                  key={part.id}
                  part={part}
                  field={fields.get(part.id)}
                  open={part === open}
                  onClick={() => setOpenId(part === open ? undefined : part.id)}
                />
              ))}
              {(template.uneven || level < template.names.length - 1) && (
                <span className="px-1 font-mono text-muted leading-7">/</span>
              )}
            </span>
          ))}
          {template.uneven && <span className="text-muted leading-7">…</span>}
        </div>
        {open && (
          <Choices key={open.id} part={open} field={fields.get(open.id)} onName={(field) => name(open, field)} />
        )}
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <label htmlFor={id} className="font-medium text-xs">
            Path pattern
          </label>
          <input
            id={id}
            key={pattern}
            defaultValue={pattern}
            placeholder="Written as you click, such as N{gpus}/{variant}/**"
            spellCheck={false}
            className="control min-w-0 flex-1 basis-64 font-mono text-xs placeholder:font-sans"
            onBlur={({ target }) => onPattern(target.value.trim())}
            onKeyDown={({ key, currentTarget }) => key === "Enter" && onPattern(currentTarget.value.trim())}
          />
        </div>
      </div>
    </Card>
  );
}
