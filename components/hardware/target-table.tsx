import type { ReactNode } from "react";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { type Column, Table } from "@/components/ui/table";
import { runLink } from "@/lib/client/links";
import type { Frontier } from "@/lib/domain/hardware/frontier";
import { ratioBetween } from "@/lib/domain/hardware/ratio";
import { DASH, formatCount, formatMoney, formatNumber, plural } from "@/lib/util/display";
import { formatRatio } from "./headline";

type Row = Frontier["at"][number];

function BestRun({ best }: Pick<Row, "best">): ReactNode {
  if (!best) return <span className="text-muted">No run meets the target</span>;
  return (
    <>
      <Link className="link" href={runLink(best.runId)}>
        {best.gpus === null ? "A run" : plural(best.gpus, "GPU")}
        {best.concurrency !== null && ` at concurrency ${formatCount(best.concurrency)}`}
      </Link>{" "}
      <span className="whitespace-nowrap text-muted text-xs">
        {best.repeats > 1 && `median of ${best.repeats} runs, `}
        {best.ageDays === 0 ? "under a day" : plural(best.ageDays, "day")} old
      </span>
      <div className="text-muted text-xs">{best.setup}</div>
    </>
  );
}

function Figure({ value, ratio, of }: { value: number; ratio: number | null; of: string | null }): ReactNode {
  return (
    <>
      {formatNumber(value)}
      {ratio !== null && (
        <div className="font-normal text-muted text-xs">
          {formatRatio(ratio)} {of}
        </div>
      )}
    </>
  );
}

function Interpolated({ row, base }: { row: Row; base: Row | undefined }): ReactNode {
  const { value, reach, best } = row;
  if (!best) return DASH;
  if (value === null) return <span className="text-muted">Beats the target at its peak</span>;
  if (reach === "gap")
    return (
      <span className="text-muted">
        {formatNumber(value)}
        <span className="block text-warn text-xs">across a wide gap</span>
      </span>
    );
  const pair = base && base !== row ? ratioBetween(row, base) : null;
  return <Figure value={value} ratio={pair?.interpolated ? pair.ratio : null} of={base?.hardware ?? null} />;
}

export function TargetTable({
  frontier: { at, relativeTo, currency },
  target,
  actions,
}: {
  frontier: Frontier;
  target: string | null;
  actions: ReactNode;
}): ReactNode {
  const priced = at.some(({ costPerMillionTokens }) => costPerMillionTokens !== null);
  const base = at.find(({ hardware }) => hardware === relativeTo);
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
    {
      header: "Best measured",
      unit: "tokens/s per GPU",
      numeric: true,
      cell: ({ best, bestRatio, hardware }) =>
        best ? (
          <div className="font-semibold">
            <Figure value={best.y} ratio={hardware === relativeTo ? null : bestRatio} of={relativeTo} />
          </div>
        ) : (
          DASH
        ),
    },
    at.some(({ value }) => value !== null) && {
      header: "Interpolated",
      unit: "tokens/s per GPU",
      numeric: true,
      cell: (row) => <Interpolated row={row} base={base} />,
    },
    { header: "The best measured run", wide: true, cell: ({ best }) => <BestRun best={best} /> },
    priced && {
      header: "Cost",
      unit: `${currency} per M tokens`,
      numeric: true,
      cell: ({ costPerMillionTokens }) => formatMoney(costPerMillionTokens, currency),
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
      {priced ? "Cost is of the best measured run's output tokens, from the " : "For cost per million tokens, enter "}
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
