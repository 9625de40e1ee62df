import type { ReactNode } from "react";
import { Folded } from "@/components/ui/folded";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { Badge } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { formatDate } from "@/lib/util/display";

interface Revision {
  revision: number;
  author: string;
  createdAt: string;
}

interface RevisionsProps<Row> {
  revisions: Row[];
  shown: number;
  linkTo(revision: number): string;
  describe(row: Row): ReactNode;
}

export function Revisions<Row extends Revision>({
  revisions,
  shown,
  linkTo,
  describe,
}: RevisionsProps<Row>): ReactNode {
  const columns: Column<Row>[] = [
    {
      header: "Revision",
      bare: true,
      cell: ({ revision }) =>
        revision === shown ? (
          <>
            <span className="mr-2 font-medium">Revision {revision}</span>
            <Badge tone="accent">Shown</Badge>
          </>
        ) : (
          <Link className="link" href={linkTo(revision)}>
            Revision {revision}
          </Link>
        ),
    },
    { header: "What", wide: true, cell: describe },
    { header: "By", cell: ({ author }) => author },
    { header: "Date", cell: ({ createdAt }) => formatDate(createdAt) },
  ];
  return (
    <Card flush title="Revisions" note="A change adds a revision, and the earlier ones stay as they were">
      <Folded items={revisions} first={5}>
        {(rows) => <Table label="Revisions" columns={columns} rows={rows} keyOf={({ revision }) => String(revision)} />}
      </Folded>
    </Card>
  );
}
