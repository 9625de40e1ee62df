"use client";

import clsx from "clsx";
import { FolderUp } from "lucide-react";
import { type ChangeEvent, type ReactNode, useState } from "react";
import { buttonClass } from "@/components/ui/button";
import type { Choice } from "@/lib/client/chosen-files";
import { droppedFiles } from "@/lib/client/upload";

export function DropZone({ compact, onChoose }: { compact: boolean; onChoose(choices: Choice[]): void }): ReactNode {
  const [over, setOver] = useState(false);
  function picked({ target }: ChangeEvent<HTMLInputElement>): void {
    const files = [...(target.files ?? [])].map((file) => ({ file, path: file.webkitRelativePath || file.name }));
    onChoose(target.webkitdirectory ? [files] : files.map((file) => [file]));
    target.value = "";
  }
  const picker = (label: string, folder: boolean): ReactNode => (
    <label
      className={clsx(buttonClass(), "cursor-pointer has-focus-visible:outline-2 has-focus-visible:outline-accent")}
    >
      {label}
      <input type="file" multiple className="sr-only" onChange={picked} {...(folder ? { webkitdirectory: "" } : {})} />
    </label>
  );
  return (
    <section
      aria-label="Drop files or a folder"
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        droppedFiles(event.dataTransfer).then(onChoose);
      }}
      className={clsx(
        "flex flex-wrap items-center justify-center gap-3 rounded-lg border border-dashed px-4 text-center",
        compact ? "py-4" : "flex-col py-16",
        over ? "border-accent bg-accent/10" : "border-muted/40 bg-surface",
      )}
    >
      <FolderUp size={compact ? 18 : 28} strokeWidth={1.5} className="text-muted" aria-hidden />
      <p className="font-medium">
        {compact ? "Drop more files here" : "Drop a results folder, an archive or files here"}
      </p>
      <div className="flex gap-2">
        {picker("Choose a folder", true)}
        {picker("Choose files", false)}
      </div>
    </section>
  );
}
