import clsx from "clsx";
import { uniq } from "es-toolkit";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { type Column, Table } from "@/components/ui/table";
import { caseLink } from "@/lib/client/links";
import { breachesAny, limitsOn } from "@/lib/domain/gates/metric-limits";
import { METRIC_FAMILIES, metricInfo, statRank } from "@/lib/domain/runs/metrics";
import type { Run } from "@/lib/domain/runs/run";
import { isPresent } from "@/lib/util/collections";
import { formatAgainst, formatCount, formatDuration, formatNumber, formatUnder } from "@/lib/util/display";
import { LimitNotes } from "./limits";

const ORDER = Object.keys(METRIC_FAMILIES);
const rank = (family: string): number => (ORDER.includes(family) ? ORDER.indexOf(family) : ORDER.length);

/** A whole number of tokens has no decimal. */
const formatStat = (family: string, value?: number): string => {
  const { unit } = metricInfo(family);
  return unit === "tokens" && Number.isInteger(value) ? formatCount(value) : formatUnder(unit, value);
};

export function Metrics({ run }: { run: Run }): ReactNode {
  const infos = Object.keys(run.metrics)
    .map(metricInfo)
    // The server's own have a card of their own.
    .filter(({ server }) => !server)
    .sort((a, b) => rank(a.family) - rank(b.family));
  if (infos.length === 0) return null;
  const families = uniq(infos.filter(({ stat }) => stat).map(({ family }) => family));
  const stats = uniq(infos.map(({ stat }) => stat).filter(isPresent)).sort((a, b) => statRank(a) - statRank(b));
  /** A limited value is in its limit's unit, with the digits that tell them apart. */
  const shown = (key: string, usual: string, unit: ReactNode = null): ReactNode => {
    const [value, limits] = [run.metrics[key], limitsOn(run, key)];
    return (
      <>
        {value === undefined ? (
          usual
        ) : (
          <Link
            href={caseLink(run.caseId, { metric: key, run: run.id })}
            className={clsx(
              "hover:text-accent hover:underline",
              breachesAny(value, limits) && "font-semibold text-bad",
            )}
          >
            {limits.length > 0 ? formatAgainst(value, limits) : usual}
          </Link>
        )}
        {unit}
        <LimitNotes value={value} limits={limits} />
      </>
    );
  };
  const columns: Column<string>[] = [
    {
      header: "Metric",
      cell: (family) => (
        <>
          {metricInfo(family).label} <span className="text-muted text-xs">{metricInfo(family).unit}</span>
        </>
      ),
    },
    ...stats.map(
      (stat): Column<string> => ({
        header: stat,
        numeric: true,
        cell: (family) => shown(`${family}.${stat}`, formatStat(family, run.metrics[`${family}.${stat}`])),
      }),
    ),
  ];
  const scalars = infos.filter(({ stat }) => !stat);
  return (
    <Card
      flush
      title="Metrics"
      note={run.streaming === false && "This run was not streamed, so it has no TTFT or TPOT."}
    >
      {scalars.length > 0 && (
        <dl className="grid grid-cols-2 sm:grid-cols-[repeat(auto-fill,minmax(10.5rem,1fr))] gap-x-4 gap-y-3 p-4">
          {scalars.map(({ family, label, unit }) => (
            <div key={family} className="min-w-0">
              <dt className="text-muted text-xs [overflow-wrap:anywhere]">{label}</dt>
              <dd className="font-semibold text-base tabular-nums">
                {unit === "s" && limitsOn(run, family).length === 0
                  ? shown(family, formatDuration(run.metrics[family]))
                  : shown(
                      family,
                      formatNumber(run.metrics[family]),
                      <span className="font-normal text-muted text-xs"> {unit}</span>,
                    )}
              </dd>
            </div>
          ))}
        </dl>
      )}
      {families.length > 0 && (
        <div className={scalars.length > 0 ? "border-t" : ""}>
          <Table label="Distributions" columns={columns} rows={families} keyOf={(family) => family} />
        </div>
      )}
    </Card>
  );
}
