import { uniq } from "es-toolkit";
import type { ReactNode } from "react";
import { formatValue } from "@/components/runs/dimension-words";
import { hardwareColumn } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { type Column, Table } from "@/components/ui/table";
import { runLink } from "@/lib/client/links";
import type { Capacity, Sizing } from "@/lib/domain/capacity/capacity";
import { dimensionOrMetric } from "@/lib/domain/explore/values";
import { dimensionsIn } from "@/lib/domain/runs/dimensions";
import { DASH, formatAgainst, formatCount, formatDate, formatMoney, formatNumber, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";

function Replica({ of }: { of: Sizing }): ReactNode {
  const { runIds, failedRunIds, gpusPerReplica, concurrency } = of;
  const settings = dimensionsIn(Object.keys(of.settings).join()).map(
    (each) => `${each.label} ${formatValue(each, of.settings[each.key])}`,
  );
  const failed = failedRunIds.at(-1);
  return (
    <div className="sm:pl-4">
      <Link className="link" href={runLink(runIds.at(-1) ?? "")}>
        {plural(gpusPerReplica, "GPU")}
        {concurrency !== null && ` at concurrency ${formatCount(concurrency)}`}
      </Link>{" "}
      <span className="whitespace-nowrap text-muted text-xs">
        {runIds.length > 1 && `median of ${runIds.length} runs, `}
        {formatDate(of.startedAt)}
      </span>
      <div className="text-muted text-xs">{[of.deployment, listInWords(settings)].filter(Boolean).join(" · ")}</div>
      {failed && (
        <Link className="text-warn text-xs underline" href={runLink(failed)}>
          {plural(failedRunIds.length, "other run")} of it did not pass
        </Link>
      )}
    </div>
  );
}

/** `limits` are the address's `max.METRIC` and `min.METRIC`. */
export function SizingTable({ capacity, limits }: { capacity: Capacity; limits: Record<string, string> }): ReactNode {
  const { items, currency } = capacity;
  const limited = uniq(items.flatMap((item) => Object.keys(item.limited))).map((metric): Column<Sizing> => {
    const { label, unit } = dimensionOrMetric(metric);
    const own = ["max", "min"]
      .flatMap((side) => limits[`${side}.${metric}`] ?? [])
      .map((text) => ({ limit: Number(text) }));
    return {
      header: label,
      unit,
      numeric: true,
      cell: ({ limited: { [metric]: value } }) => (value === undefined ? DASH : formatAgainst(value, own)),
    };
  });
  const columns: (Column<Sizing> | false)[] = [
    hardwareColumn(({ hardware }) => hardware),
    { header: "Replicas", numeric: true, cell: ({ replicas }) => formatCount(replicas) },
    { header: "GPUs", numeric: true, cell: ({ gpus }) => <span className="font-semibold">{formatCount(gpus)}</span> },
    items.some(({ costPerHour }) => costPerHour !== null) && {
      header: "Cost",
      unit: `${currency} an hour`,
      numeric: true,
      cell: ({ costPerHour }) =>
        costPerHour === null ? (
          <span className="text-muted">No price</span>
        ) : (
          <span className="font-semibold">{formatMoney(costPerHour, currency)}</span>
        ),
    },
    { header: "One replica", wide: true, cell: (item) => <Replica of={item} /> },
    {
      header: "Each serves",
      unit: "requests/s",
      numeric: true,
      cell: ({ ratePerReplica }) => formatNumber(ratePerReplica),
    },
    ...limited,
  ];
  return (
    <Table
      label="Capacity"
      columns={columns.filter((column) => column !== false)}
      rows={items}
      keyOf={({ hardware }) => hardware}
    />
  );
}
