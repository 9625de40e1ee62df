import type { ReactNode } from "react";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { type Column, Table } from "@/components/ui/table";
import { runLink } from "@/lib/client/links";
import { DASH, formatCount, formatNumber, plural } from "@/lib/domain/display";
import type { Frontier } from "@/lib/domain/frontier";

type Row = Frontier["at"][number];

export const formatRatio = (ratio: number | null): string => (ratio === null ? DASH : `${formatNumber(ratio)}×`);

function BestRun({ best }: Pick<Row, "best">): ReactNode {
  if (!best) return <span className="text-muted">No run meets the target</span>;
  return (
    <>
      <Link className="link" href={runLink(best.runId)}>
        Concurrency {formatCount(best.concurrency)} on {plural(best.gpus ?? 0, "GPU")}
      </Link>{" "}
      <span className="whitespace-nowrap text-muted text-xs">
        {best.ageDays === 0 ? "under a day" : plural(best.ageDays, "day")} old
      </span>
      <div className="text-muted text-xs">{best.setup}</div>
    </>
  );
}

export function TargetTable({
  frontier: { at, relativeTo },
  target,
  actions,
}: {
  frontier: Frontier;
  target: string | null;
  actions: ReactNode;
}): ReactNode {
  const priced = at.some(({ costPerMillionTokens }) => costPerMillionTokens !== null);
  const columns: (Column<Row> | false)[] = [
    {
      header: "Hardware",
      cell: ({ hardware }) => (
        <span className="font-medium">
          <HardwareName name={hardware} />
        </span>
      ),
    },
    {
      header: "Best measured",
      unit: "tokens/s per GPU",
      numeric: true,
      cell: ({ best }) => <span className="font-semibold">{formatNumber(best?.y)}</span>,
    },
    { header: "Ratio", unit: `to ${relativeTo}`, numeric: true, cell: ({ bestRatio }) => formatRatio(bestRatio) },
    { header: "The run that gives it", wide: true, cell: ({ best }) => <BestRun best={best} /> },
    priced && {
      header: "Cost",
      unit: "per M tokens",
      numeric: true,
      cell: ({ costPerMillionTokens }) => formatNumber(costPerMillionTokens),
    },
    at.some(({ best }) => best?.tokensPerJoule) && {
      header: "Energy",
      unit: "tokens/J",
      numeric: true,
      cell: ({ best }) => formatNumber(best?.tokensPerJoule),
    },
    target !== null && {
      header: "On the frontier",
      unit: "interpolated",
      numeric: true,
      cell: ({ value }) => (value === null ? <span className="text-muted">Out of range</span> : formatNumber(value)),
    },
    target !== null && {
      header: "Its ratio",
      unit: `to ${relativeTo}`,
      numeric: true,
      cell: ({ ratio }) => formatRatio(ratio),
    },
  ];
  const note = (
    <>
      Nothing is extrapolated.{" "}
      {priced ? "Cost is of output tokens, in the currency of the " : "For cost per million tokens, enter "}
      <Link className="link" href="/settings?section=hardware">
        GPU-hour prices
      </Link>
      .
    </>
  );
  return (
    <Card flush title={target ? `At ${target}` : "At any latency"} note={note} actions={actions}>
      <Table
        label="Hardware at the target"
        columns={columns.filter((column) => column !== false)}
        rows={at}
        keyOf={({ hardware }) => hardware}
      />
    </Card>
  );
}
