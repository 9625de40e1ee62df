"use client";

import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { Empty, Loaded } from "@/components/ui/states";
import { LookBadge } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { useFilters } from "@/lib/client/filters";
import { signOffLink, useSignOffs } from "@/lib/client/release";
import { DASH, formatDate } from "@/lib/domain/display";
import type { SignOffRow } from "@/lib/domain/sign-off";
import { DECISIONS, VERDICTS } from "./looks";

const STATE = ["cursor"] as const;

const COLUMNS: Column<SignOffRow>[] = [
  {
    header: "Build",
    cell: ({ id, build }) => (
      <Link href={signOffLink(id)} className="link block max-w-64 truncate font-medium">
        {build}
      </Link>
    ),
  },
  { header: "Decision", cell: ({ decision }) => <LookBadge look={DECISIONS[decision]} /> },
  { header: "Verdict then", cell: ({ verdict }) => <LookBadge look={VERDICTS[verdict]} /> },
  { header: "Comment", wide: true, cell: ({ comment }) => <span className="line-clamp-2">{comment ?? DASH}</span> },
  { header: "Promoted to", cell: ({ promotedTo }) => promotedTo ?? DASH },
  { header: "By", cell: ({ by }) => by },
  { header: "Date", numeric: true, cell: ({ at }) => formatDate(at) },
];

export function SignOffsPage(): ReactNode {
  const [{ cursor }, set] = useFilters(STATE);
  const [query, latest] = [useSignOffs({ cursor }), useSignOffs({}).data?.items];
  const last = latest?.[0];
  const answer = last
    ? `Build ${last.build} was ${last.decision} by ${last.by} on ${formatDate(last.at)}.`
    : latest && "No build has been signed off yet.";
  return (
    <>
      <PageHeader title="Sign-offs" answer={answer} />
      <Loaded query={query}>
        {({ items, nextCursor }) => (
          <>
            <Card flush>
              {items.length > 0 ? (
                <Table label="Sign-offs" columns={COLUMNS} rows={items} keyOf={({ id }) => id} />
              ) : (
                <Empty title="No sign-offs">
                  Approve or reject a build under Review. The comparison is kept as it stood, on a page of its own.
                </Empty>
              )}
            </Card>
            <Pager cursor={cursor} nextCursor={nextCursor} onChange={(to) => set({ cursor: to })} />
          </>
        )}
      </Loaded>
    </>
  );
}
