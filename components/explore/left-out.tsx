import type { ReactNode } from "react";
import { Folded } from "@/components/ui/folded";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { Badge, VerdictBadge } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { runLink } from "@/lib/client/links";
import type { LeftOutRun } from "@/lib/domain/explore/runs";
import type { Reason } from "@/lib/domain/runs/counting";
import { groupBy } from "@/lib/util/collections";
import { formatCount, plural } from "@/lib/util/display";
import { capitalised, listInWords } from "@/lib/util/text";

const REASON_WORDS: Record<Reason, string> = {
  failed: "failed",
  invalid: "invalid",
  excluded: "excluded",
  shortened: "shortened",
  trial: "in an experiment",
  study: "in a study",
  bisection: "in a bisection",
  "release-branch": "off main",
  "other-branch": "off main",
};

/** "3 runs left out: 2 failed and 1 excluded". */
export function leftOutInWords(runs: LeftOutRun[]): string {
  const reasons = [...groupBy(runs, ({ reason }) => REASON_WORDS[reason])];
  const counts = reasons.map(([word, own]) => (reasons.length > 1 ? `${formatCount(own.length)} ${word}` : word));
  return `${plural(runs.length, "run")} left out: ${listInWords(counts, 6)}`;
}

const COLUMNS: Column<LeftOutRun>[] = [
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
    header: "Why",
    bare: true,
    cell: ({ verdict, reason }) =>
      reason === "failed" || reason === "invalid" ? (
        <VerdictBadge verdict={verdict} />
      ) : (
        <Badge tone="neutral">{capitalised(REASON_WORDS[reason])}</Badge>
      ),
  },
  { header: "Detail", wide: true, cell: ({ detail }) => detail },
];

export function LeftOut({ runs, actions }: { runs: LeftOutRun[]; actions?: ReactNode }): ReactNode {
  return (
    <Card flush anchor="left-out" title="Left out" note="These are in no median, ranking or finding." actions={actions}>
      <Folded items={runs} first={8}>
        {(rows) => <Table label="Runs left out" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />}
      </Folded>
    </Card>
  );
}
