"use client";

import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Pager } from "@/components/ui/pager";
import { Loaded } from "@/components/ui/states";
import type { Column } from "@/components/ui/table";
import { useApi } from "@/lib/client/api";
import { useFilters } from "@/lib/client/filters";
import { runLink } from "@/lib/client/links";
import type { AuditEvent } from "@/lib/domain/access/tokens";
import { formatTime } from "@/lib/util/display";
import { actionInWords, detailInWords, subjectInWords } from "./audit-words";
import { ListSection } from "./section";

const STATE = ["cursor"] as const;

const COLUMNS: Column<AuditEvent>[] = [
  { header: "When", cell: ({ at }) => <span className="text-muted">{formatTime(at)}</span> },
  { header: "Who", cell: ({ by }) => by },
  { header: "What", bare: true, cell: actionInWords },
  {
    header: "Details",
    wide: true,
    cell: (event) => (
      <>
        {event.action.startsWith("run.") ? (
          <Link className="link" href={runLink(event.subject)}>
            Run {event.subject}
          </Link>
        ) : (
          <div className="font-medium">{subjectInWords(event)}</div>
        )}
        <div className="whitespace-pre-line text-muted">{detailInWords(event).join("\n")}</div>
      </>
    ),
  },
];

export function AuditSection(): ReactNode {
  const [{ cursor }, set] = useFilters(STATE);
  return (
    <Loaded query={useApi("/audit", { query: { cursor } })}>
      {({ items, nextCursor }) => (
        <>
          <ListSection
            title="Audit trail"
            note="Every decision and edit, by the name of the token that made it."
            empty="Nothing has been changed yet."
            rows={items}
            keyOf={({ id }) => String(id)}
            columns={COLUMNS}
          />
          <Pager cursor={cursor} nextCursor={nextCursor} onChange={(next) => set({ cursor: next })} />
        </>
      )}
    </Loaded>
  );
}
