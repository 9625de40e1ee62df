"use client";

import { Code2, Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import type { QueryOf } from "@/lib/client/routes";
import { useSession } from "@/lib/client/session";
import { apiUrl } from "@/lib/client/urls";
import { pandasLine } from "./pandas-line";

/** `queryNow` reads the address, which a filter that was just typed has changed before the page has followed. */
export function ExportRuns({
  query,
  queryNow,
}: {
  query: QueryOf<"/runs.csv">;
  queryNow(): QueryOf<"/runs.csv">;
}): ReactNode {
  const [open, setOpen] = useState(false);
  const needsToken = useSession().data?.readsOpen === false;
  const url = apiUrl("/runs.csv", { query });
  return (
    <>
      <a
        className={buttonClass()}
        href={url}
        download
        onClick={({ currentTarget }) => currentTarget.setAttribute("href", apiUrl("/runs.csv", { query: queryNow() }))}
      >
        <Download size={14} aria-hidden />
        Export CSV
      </a>
      <Button icon={Code2} aria-label="Load in pandas" onClick={() => setOpen(true)}>
        pandas
      </Button>
      {open && (
        <Dialog wide title="Load in pandas" onClose={() => setOpen(false)}>
          <div className="flex flex-col gap-3">
            <p className="text-muted">
              A row for each matching run, with every field, setting, label and metric.
              {needsToken && " Set STRESSBOARD_TOKEN first. A token with the read role is enough."}
            </p>
            <Code copyable wrap>
              {pandasLine(location.origin + url, needsToken)}
            </Code>
            <Button look="primary" className="ml-auto" onClick={() => setOpen(false)}>
              Done
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
