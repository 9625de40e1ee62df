import type { ReactNode } from "react";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { type Column, Table } from "@/components/ui/table";
import { runLink } from "@/lib/client/links";
import type { Frontier } from "@/lib/domain/hardware/frontier";
import { DASH, formatCount, formatNumber, plural } from "@/lib/util/display";
import { formatRatio, isInterpolated } from "./headline";

type Row = Frontier["at"][number];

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
  const interpolated = isInterpolated(at);
  const figure = (value: number, ratio: number | null, inAnswer: boolean): ReactNode => (
    <>
      <span className={inAnswer ? "font-semibold" : undefined}>{formatNumber(value)}</span>
      {ratio !== null && (
        <div className="text-muted text-xs">
          {formatRatio(ratio)} {relativeTo}
        </div>
      )}
    </>
  );
  const columns: (Column<Row> | false)[] = [
    {
      header: "Hardware",
      bare: true,
      cell: ({ hardware }) => (
        <span className="font-medium">
          <HardwareName name={hardware} />
        </span>
      ),
    },
    target !== null && {
      header: "On the frontier",
      unit: "tokens/s per GPU",
      numeric: true,
      cell: ({ value, ratio }) =>
        value === null ? <span className="text-muted">Out of range</span> : figure(value, ratio, interpolated),
    },
    {
      header: "Best measured",
      unit: "tokens/s per GPU",
      numeric: true,
      cell: ({ best, bestRatio }) => (best ? figure(best.y, bestRatio, !interpolated) : DASH),
    },
    { header: "The best measured run", wide: true, cell: ({ best }) => <BestRun best={best} /> },
    priced && {
      header: "Cost",
      unit: "per M tokens",
      numeric: true,
      cell: ({ costPerMillionTokens }) => formatNumber(costPerMillionTokens),
    },
    at.some(({ best }) => best?.tokensPerJoule) && {
      header: "Energy efficiency",
      unit: "tokens/J",
      numeric: true,
      cell: ({ best }) => formatNumber(best?.tokensPerJoule),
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
