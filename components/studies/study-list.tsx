"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { PagedTable } from "@/components/ui/paged-table";
import { Empty } from "@/components/ui/states";
import type { Column } from "@/components/ui/table";
import { runsLink, studyLink } from "@/lib/client/links";
import type { List } from "@/lib/domain/api/queries";
import type { StudyRow } from "@/lib/domain/studies/study";
import { DASH, formatCount, formatDate } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";

export const STUDY_CURSOR = "studies";

const COLUMNS: Column<StudyRow>[] = [
  {
    header: "Study",
    wide: true,
    cell: ({ name, models }) => (
      <>
        <Link href={studyLink(name)} className="link font-medium">
          {name}
        </Link>
        <div className="text-muted text-xs">{listInWords(models)}</div>
      </>
    ),
  },
  {
    header: "Hardware",
    bare: true,
    cell: ({ hardware }) => (
      <span className="flex gap-3">
        {(hardware.length > 0 ? hardware.slice(0, 4) : [null]).map((name) => (
          <HardwareName key={name} name={name} />
        ))}
        {hardware.length > 4 && `+${hardware.length - 4}`}
      </span>
    ),
  },
  {
    header: "Runs",
    numeric: true,
    cell: ({ name, runs }) => (
      <Link className="link" href={runsLink({ study: name })}>
        {formatCount(runs)}
      </Link>
    ),
  },
  {
    header: "Failed or invalid",
    numeric: true,
    cell: ({ name, broken }) =>
      broken > 0 ? (
        <Link className="link text-bad" href={runsLink({ study: name, verdict: "fail,invalid", without: "excluded" })}>
          {formatCount(broken)}
        </Link>
      ) : (
        DASH
      ),
  },
  { header: "Last added to", cell: ({ receivedAt }) => formatDate(receivedAt) },
];

export function StudyList({ query }: { query: UseQueryResult<List<StudyRow>> }): ReactNode {
  return (
    <PagedTable query={query} cursorName={STUDY_CURSOR} label="Studies" columns={COLUMNS} keyOf={({ name }) => name}>
      <Empty title="Which configuration is best?">
        <p className="mb-3">
          Post a folder of results as a study, and it is charted by whatever differs. Its runs count toward no build and
          raise no alarm.
        </p>
        <Code>{"stressboard push results --study batch-size"}</Code>
      </Empty>
    </PagedTable>
  );
}
