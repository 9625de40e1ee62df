"use client";

import { Download, FilePlus, ScrollText } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { buttonClass } from "@/components/ui/button";
import { Action } from "@/components/ui/dialog";
import { FILE_COLUMN } from "@/components/ui/file-column";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { type Column, Table } from "@/components/ui/table";
import { logLink } from "@/lib/client/links";
import { sendFiles } from "@/lib/client/upload";
import { apiUrl } from "@/lib/client/urls";
import { formatLabel } from "@/lib/domain/ingest/format-label";
import type { Artifact, Run } from "@/lib/domain/runs/run";
import { formatBytes, formatDate } from "@/lib/util/display";
import { baseName } from "@/lib/util/paths";

export function downloadUrl({ sha256, name }: Artifact): string {
  return apiUrl("/artifacts/{sha256}", { path: { sha256 }, query: { name: baseName(name).slice(-200) } });
}

function AddFiles({ run }: { run: Run }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const send = (): Promise<Run> =>
    sendFiles("/runs/{id}/artifacts", {
      path: { id: run.id },
      files: [...(input.current?.files ?? [])].map((file) => ({ file, path: file.name })),
    });
  return (
    <Action label="Add files" icon={FilePlus} needs="upload" submit="Add and judge again" onSubmit={send}>
      <p className="text-muted">For what came late, such as an eval that finished after the load.</p>
      <input
        ref={input}
        type="file"
        multiple
        required
        aria-label="Files"
        className="file:mr-3 file:rounded-md file:bg-raised file:px-3 file:py-1.5 file:font-medium"
      />
    </Action>
  );
}

export function Files({ run }: { run: Run }): ReactNode {
  const columns: Column<Artifact>[] = [
    FILE_COLUMN,
    { header: "Read as", cell: ({ format }) => <span className="text-muted">{formatLabel(format)}</span> },
    { header: "Size", numeric: true, cell: ({ bytes }) => formatBytes(bytes) },
    {
      header: "Actions",
      hideHeader: true,
      cell: (artifact) =>
        artifact.droppedAt ? (
          <span className="block text-right text-muted">Dropped on {formatDate(artifact.droppedAt)}</span>
        ) : (
          <span className="-my-1 flex justify-end gap-1">
            {artifact.format && artifact.format !== "archive" && (
              <Link
                className={buttonClass("quiet")}
                href={logLink(run.id, artifact.name)}
                aria-label={`View ${artifact.name}`}
              >
                <ScrollText size={14} aria-hidden />
                View
              </Link>
            )}
            <a
              className={buttonClass("quiet")}
              href={downloadUrl(artifact)}
              download
              aria-label={`Download ${artifact.name}`}
            >
              <Download size={14} aria-hidden />
              Download
            </a>
          </span>
        ),
    },
  ];
  return (
    <Card flush title="Files" actions={<AddFiles run={run} />}>
      {run.artifacts.length > 0 ? (
        <Table label="Files" columns={columns} rows={run.artifacts} keyOf={({ name, sha256 }) => name + sha256} />
      ) : (
        <p className="px-4 py-3 text-muted">This run was posted with fields alone.</p>
      )}
    </Card>
  );
}
