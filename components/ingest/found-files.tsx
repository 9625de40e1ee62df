"use client";

import { sortBy } from "es-toolkit";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { FILE_COLUMN } from "@/components/ui/file-column";
import { Folded } from "@/components/ui/folded";
import { Card } from "@/components/ui/page";
import { type Column, Table } from "@/components/ui/table";
import type { ChosenFile } from "@/lib/client/upload";
import { formatLabel } from "@/lib/domain/ingest/format-label";
import type { PostedFile } from "@/lib/domain/runs/run";
import { groupBy } from "@/lib/util/collections";
import { formatBytes, plural } from "@/lib/util/display";

const FIRST_ROWS = 12;

interface Row extends Pick<PostedFile, "name" | "error"> {
  detail: ReactNode;
  /** Absent for a file inside an archive, which cannot be taken out of it. */
  chosen?: ChosenFile;
}

interface FilesProps {
  title: string;
  label: string;
  note?: string;
  header: string;
  rows: Row[];
  onRemove?(file: ChosenFile): void;
}

function Files({ title, label, note, header, rows, onRemove }: FilesProps): ReactNode {
  const [sought, setSought] = useState("");
  const remove: Column<Row> = {
    header: "Remove",
    hideHeader: true,
    cell: ({ name, chosen }) =>
      chosen && (
        <Button
          look="quiet"
          icon={X}
          className="-my-1"
          aria-label={`Remove ${name}`}
          onClick={() => onRemove?.(chosen)}
        />
      ),
  };
  const columns: Column<Row>[] = [FILE_COLUMN, { header, cell: ({ detail }) => detail }, ...(onRemove ? [remove] : [])];
  const search = (rows.length > FIRST_ROWS || sought) && (
    <input
      type="search"
      aria-label={`Search: ${label}`}
      placeholder="Find a file"
      className="control w-40"
      value={sought}
      onChange={({ target }) => setSought(target.value)}
    />
  );
  const found = rows.filter(({ name }) => name.toLowerCase().includes(sought.trim().toLowerCase()));
  return (
    <Card flush title={title} note={note} actions={search}>
      {found.length === 0 && <p className="px-4 py-2 text-muted">No file has that in its path.</p>}
      <Folded items={found} first={FIRST_ROWS}>
        {(shown) => <Table label={label} columns={columns} rows={shown} keyOf={({ name }, at) => `${at} ${name}`} />}
      </Folded>
    </Card>
  );
}

interface FoundFilesProps {
  /** As the server read them. */
  files: PostedFile[];
  /** As they wait to be sent. */
  chosen?: ChosenFile[];
  onRemove?(file: ChosenFile): void;
}

export function FoundFiles({ files, chosen = [], onRemove }: FoundFilesProps): ReactNode {
  const byPath = groupBy(chosen, ({ path }) => path);
  const read = sortBy(files, [({ error }) => Number(!error)]).map(({ name, error, format }): Row => {
    const [only, namesake] = byPath.get(name) ?? [];
    const detail = <span className={format ? "" : "text-muted"}>{formatLabel(format)}</span>;
    return { name, error, detail, chosen: namesake ? undefined : only };
  });
  const listed = new Set(read.map((row) => row.chosen));
  const others = chosen
    .filter((each) => !listed.has(each))
    .map((each): Row => ({ name: each.path, error: null, detail: formatBytes(each.file.size), chosen: each }));
  return (
    <div className="flex min-w-0 flex-col gap-4">
      {read.length > 0 && (
        <Files
          title={plural(read.length, "file")}
          label="Files found"
          header="Read as"
          rows={read}
          onRemove={onRemove}
        />
      )}
      {others.length > 0 && (
        <Files
          title={read.length > 0 ? "Also chosen" : plural(others.length, "file")}
          note={read.length > 0 ? "Archives, files too large to preview, and files that share a name." : undefined}
          label="Files chosen"
          header="Size"
          rows={others}
          onRemove={onRemove}
        />
      )}
    </div>
  );
}
