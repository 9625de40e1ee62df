import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { Badge, VerdictBadge } from "@/components/ui/status";
import type { Column } from "@/components/ui/table";
import { runLink } from "@/lib/client/links";
import type { Study } from "@/lib/domain/studies/study";
import { LongTable } from "./long-table";

const COLUMNS: Column<Study["leftOut"][number]>[] = [
  {
    header: "Run",
    bare: true,
    cell: ({ id, source }) => (
      <Link
        className="link block w-max max-w-[min(28rem,78vw)] whitespace-normal [overflow-wrap:anywhere]"
        href={runLink(id)}
      >
        {source ?? id}
      </Link>
    ),
  },
  {
    header: "Verdict",
    bare: true,
    cell: ({ verdict, excluded }) =>
      excluded ? <Badge tone="neutral">Excluded</Badge> : <VerdictBadge verdict={verdict} />,
  },
  { header: "Reason", wide: true, cell: ({ excluded, cutDown, summary }) => excluded ?? cutDown ?? summary },
];

export function LeftOut({ study }: { study: Study }): ReactNode {
  return (
    <Card flush title="Left out" note="These are in no curve, ranking or finding.">
      <LongTable label="Runs left out" columns={COLUMNS} rows={study.leftOut} keyOf={({ id }) => id} first={8} />
    </Card>
  );
}
