"use client";

import { type ChangeEvent, type ReactNode, useState } from "react";
import { Field } from "@/components/ui/form";

/** A test list, pasted or read from a file. Its text is the form's `list`. */
export function ListField({
  label,
  hint,
  defaultValue,
}: {
  label: string;
  hint: string;
  defaultValue?: string;
}): ReactNode {
  const [text, setText] = useState(defaultValue);
  async function read(event: ChangeEvent<HTMLInputElement>): Promise<void> {
    const file = event.target.files?.[0];
    if (file) setText(await file.text());
  }
  return (
    <div className="flex flex-col gap-2 [&_textarea]:whitespace-pre [&_textarea]:font-mono [&_textarea]:text-xs">
      <Field key={text} label={label} name="list" rows={10} required hint={hint} defaultValue={text} />
      <input
        type="file"
        aria-label="Read the list from a file"
        accept=".txt,.yml,.yaml"
        onChange={read}
        className="text-muted text-xs file:mr-2 file:h-7 file:cursor-pointer file:rounded-md file:border file:border-line file:bg-surface file:px-2 file:font-medium file:text-ink"
      />
    </div>
  );
}
