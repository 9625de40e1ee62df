"use client";

import clsx from "clsx";
import { uniq } from "es-toolkit";
import type { ReactNode } from "react";
import { Cautions } from "@/components/ui/cautions";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { Failed } from "@/components/ui/states";
import { useApi } from "@/lib/client/api";
import { caseLink } from "@/lib/client/links";
import { breachesAny, limitsOn } from "@/lib/domain/gates/metric-limits";
import { METRIC_FAMILIES, metricInfo } from "@/lib/domain/runs/metrics";
import type { Run } from "@/lib/domain/runs/run";
import { formatServerValue } from "@/lib/domain/server-metrics/format-value";
import type { MetricSource } from "@/lib/domain/server-metrics/server-metrics";
import { baseName } from "@/lib/util/paths";
import { listInWords } from "@/lib/util/text";
import { RawMetrics } from "./raw-metrics";
import { WorkersCard } from "./worker-table";

const FAMILIES = Object.keys(METRIC_FAMILIES).filter((family) => metricInfo(family).server);

function sourceName({ kind, files }: MetricSource): string {
  if (kind === "usage") return "the responses' usage";
  if (kind === "frontend") return "Dynamo's frontend";
  return listInWords(uniq(files.map(baseName)), 3);
}

/** The source of most, and then what each other gave. */
function provenance(sources: MetricSource[]): string {
  const [main, ...others] = sources.toSorted((a, b) => b.families.length - a.families.length);
  const parts = others.map(
    (source) =>
      `${listInWords(source.families.map((family) => metricInfo(family).label))}: from ${sourceName(source)}.`,
  );
  return [main && `From ${sourceName(main)}.`, ...parts].join(" ").trim();
}

function Figure({ run, family, several }: { run: Run; family: string; several: boolean }): ReactNode {
  const { label, unit, distribution } = metricInfo(family);
  const linked = (key: string, after = ""): ReactNode => (
    <Link
      href={caseLink(run.caseId, { metric: key, run: run.id })}
      title="See its history"
      className={clsx(
        "hover:text-accent hover:underline",
        breachesAny(run.metrics[key] ?? 0, limitsOn(run, key)) && "text-bad",
      )}
    >
      {formatServerValue(key, run.metrics[key])}
      {after && <span className="font-normal text-muted text-xs"> {after}</span>}
    </Link>
  );
  const given = Object.keys(run.metrics).filter((key) => metricInfo(key).family === family);
  const main = given.find((key) => key.endsWith(".mean")) ?? given[0] ?? family;
  const others = (unit === "ms" ? ["p50", "p99"] : ["p50", "max"]).filter(
    (stat) => distribution && given.includes(`${family}.${stat}`) && main !== `${family}.${stat}`,
  );
  return (
    <div className="min-w-0">
      <dt className="text-muted text-xs">{label}</dt>
      <dd className="font-semibold text-base tabular-nums">
        {linked(main, metricInfo(main).stat ?? (unit === "tokens/step" ? unit : ""))}
      </dd>
      {others.length > 0 && (
        <dd className="flex flex-wrap gap-x-2 text-xs tabular-nums">
          {others.map((stat) => (
            <span key={stat} className="whitespace-nowrap">
              <span className="text-muted">{stat}</span> {linked(`${family}.${stat}`)}
            </span>
          ))}
          {several && unit !== "ms" && <span className="text-muted">on one worker</span>}
        </dd>
      )}
    </div>
  );
}

/** The server's own account of a run: its figures, its workers and GPUs, and everything else that it exported. */
export function ServerMetrics({ run }: { run: Run }): ReactNode {
  const query = useApi("/runs/{id}/server-metrics", { path: { id: run.id } });
  const server = query.data?.serverMetrics;
  const { cached_prompt_share: cached = 0, prefix_cache_hit_rate: hits = -1 } = run.metrics;
  const families = FAMILIES.filter(
    (family) =>
      Object.keys(run.metrics).some((key) => metricInfo(key).family === family) &&
      // Without a second cache it only repeats the hit rate.
      (family !== "cached_prompt_share" || Math.abs(cached - hits) > 0.001),
  );
  return (
    <>
      {(families.length > 0 || Boolean(server?.notes.length)) && (
        <Card anchor="server" title="Server" note={provenance(server?.sources ?? [])}>
          <div className="flex flex-col gap-3">
            {families.length > 0 && (
              <dl className="grid grid-cols-2 gap-x-4 gap-y-3 sm:grid-cols-[repeat(auto-fill,minmax(10.5rem,1fr))]">
                {families.map((family) => (
                  <Figure key={family} run={run} family={family} several={(server?.workers.length ?? 0) > 1} />
                ))}
              </dl>
            )}
            <Cautions notes={server?.notes ?? []} />
          </div>
        </Card>
      )}
      {query.error && <Failed error={query.error} retry={() => query.refetch()} />}
      {server && (
        <>
          <div className="flex flex-wrap items-start gap-4 empty:hidden">
            <WorkersCard title="Workers" noun="Worker" {...server} />
            <WorkersCard title="GPUs" noun="GPU" workers={server.gpus} unlike={server.unlike} />
          </div>
          <RawMetrics {...server} />
        </>
      )}
    </>
  );
}
