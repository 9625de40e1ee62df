import type { ReactNode } from "react";
import { CaseName } from "@/components/ui/case-name";
import { hardwareColumn } from "@/components/ui/hardware";
import { Card } from "@/components/ui/page";
import { Empty } from "@/components/ui/states";
import { type Column, Table } from "@/components/ui/table";
import { caseLink } from "@/lib/client/links";
import type { StoppedCase } from "@/lib/domain/regressions/trends";
import { formatDate, plural } from "@/lib/util/display";

const COLUMNS: Column<StoppedCase>[] = [
  { header: "Case", wide: true, cell: (each) => <CaseName of={each.case} href={caseLink(each.case.id)} /> },
  hardwareColumn((each) => each.case.hardware),
  { header: "Ran every", numeric: true, cell: ({ usualDays }) => plural(Math.round(usualDays), "day") },
  { header: "No run for", numeric: true, cell: ({ silentDays }) => plural(silentDays, "day") },
  { header: "Last run", cell: ({ lastAt }) => formatDate(lastAt) },
];

export function StoppedList({ items }: { items: StoppedCase[] }): ReactNode {
  const note =
    "A case has stopped reporting when it ran at a steady pace and has missed three turns, counted to the board's latest run.";
  return items.length > 0 ? (
    <Card flush title="Stopped reporting" note={note}>
      <Table label="Cases that stopped reporting" columns={COLUMNS} rows={items} keyOf={(each) => each.case.id} />
    </Card>
  ) : (
    <Card>
      <Empty title="No case has stopped reporting">{note}</Empty>
    </Card>
  );
}
