"use client";

import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page";
import { PagedTable } from "@/components/ui/paged-table";
import { Empty } from "@/components/ui/states";
import { LookBadge } from "@/components/ui/status";
import type { Column } from "@/components/ui/table";
import { useFilters } from "@/lib/client/filters";
import { signOffLink, useSignOffs } from "@/lib/client/release";
import type { SignOffRow } from "@/lib/domain/release/sign-off";
import { DASH, formatDate } from "@/lib/util/display";
import { DECISIONS, VERDICTS } from "./looks";

const STATE = ["cursor"] as const;

const COLUMNS: Column<SignOffRow>[] = [
  {
    header: "Build",
    bare: true,
    cell: ({ id, build }) => (
      <Link href={signOffLink(id)} className="link block max-w-64 truncate font-medium">
        {build}
      </Link>
    ),
  },
  { header: "Decision", bare: true, cell: ({ decision }) => <LookBadge look={DECISIONS[decision]} /> },
  { header: "Verdict then", cell: ({ verdict }) => <LookBadge look={VERDICTS[verdict]} /> },
  { header: "Comment", wide: true, cell: ({ comment }) => <span className="line-clamp-2">{comment ?? DASH}</span> },
  { header: "Promoted to", cell: ({ promotedTo }) => promotedTo ?? DASH },
  { header: "By", cell: ({ by }) => by },
  { header: "Date", cell: ({ at }) => formatDate(at) },
];

export function SignOffsPage(): ReactNode {
  const [{ cursor }] = useFilters(STATE);
  const query = useSignOffs({ cursor });
  const last = query.data?.items[0];
  const latest = last
    ? `Build ${last.build} was ${last.decision} by ${last.by} on ${formatDate(last.at)}`
    : "No build has been signed off yet";
  const answer = cursor ? "Earlier sign-offs" : query.data && !query.isPlaceholderData && latest;
  return (
    <>
      <PageHeader title="Sign-offs" answer={answer} />
      <PagedTable query={query} label="Sign-offs" columns={COLUMNS} keyOf={({ id }) => id}>
        <Empty title="No sign-offs">
          Approve or reject a build under{" "}
          <Link className="link" href="/release">
            Review
          </Link>
          . The comparison is kept as it stood, on a page of its own.
        </Empty>
      </PagedTable>
    </>
  );
}
