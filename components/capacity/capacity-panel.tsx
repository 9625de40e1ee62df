"use client";

import type { ReactNode } from "react";
import { LimitsEditor, useLimitParams } from "@/components/explore/limits-editor";
import { CompareLink } from "@/components/run-comparison/compare-link";
import type { Given } from "@/components/runs/dimension-words";
import { Cautions } from "@/components/ui/cautions";
import { FilterBar, InputFilter } from "@/components/ui/filters";
import { ErrorLine } from "@/components/ui/form";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { useApi } from "@/lib/client/api";
import { changeFilters, useFilters } from "@/lib/client/filters";
import { runLink } from "@/lib/client/links";
import type { Capacity } from "@/lib/domain/capacity/capacity";
import { listInWords } from "@/lib/util/text";
import { capacityAnswer } from "./answer";
import { SizingTable } from "./sizing-table";

function Result({ capacity, limits }: { capacity: Capacity; limits: Record<string, string> }): ReactNode {
  const { items, unanswered, warnings } = capacity;
  const fromTokens = items.filter(({ rateFromTokens }) => rateFromTokens).map(({ hardware }) => hardware);
  return (
    <>
      <div className="flex flex-wrap items-baseline justify-between gap-x-4">
        <p role="status" className="font-semibold text-[15px] [overflow-wrap:anywhere]">
          {capacityAnswer(capacity)}
        </p>
        <CompareLink ids={items.map(({ runIds }) => runIds.at(-1))}>Compare these runs</CompareLink>
      </div>
      <Cautions notes={warnings} />
      {items.length > 0 && (
        <div className="-mx-4 border-y">
          <SizingTable capacity={capacity} limits={limits} />
        </div>
      )}
      {unanswered.length > 0 && (
        <dl className="grid gap-x-4 gap-y-1.5 sm:grid-cols-[auto_minmax(0,1fr)]">
          {unanswered.map(({ hardware, reason, runIds }) => (
            <div key={hardware} className="contents">
              <dt>
                <HardwareName name={hardware} />
              </dt>
              <dd className="text-muted [overflow-wrap:anywhere]">
                {reason}{" "}
                {runIds.length > 0 && (
                  <Link className="link" href={runLink(runIds.at(-1) ?? "")}>
                    Open that run
                  </Link>
                )}
              </dd>
            </div>
          ))}
        </dl>
      )}
      {items.length > 0 && (
        <p className="text-muted text-xs">
          This has no margin for peaks or lost replicas, so add yours to the rate.
          {fromTokens.length > 0 &&
            ` The runs on ${listInWords(fromTokens)} have no request rate, so it is their output throughput over their output length.`}
        </p>
      )}
    </>
  );
}

interface CapacityPanelProps {
  /** Of the runs to size from. Null while they are those of an earlier address. */
  filters: Given | null;
  /** The page's own target, as limits. A first rate starts with them. */
  usualLimits: Record<string, number>;
}

export function CapacityPanel({ filters, usualLimits }: CapacityPanelProps): ReactNode {
  const [{ requestRate }] = useFilters(["requestRate"]);
  const limits = useLimitParams();
  const isAsked = Number(requestRate) > 0;
  const capacity = useApi("/capacity", {
    query: { where: filters ?? {}, requestRate, limits },
    enabled: isAsked && filters !== null,
  });
  function setRate(rate: string | null): void {
    const isFirst = rate && !requestRate && Object.keys(limits).length === 0;
    const usual = Object.entries(isFirst ? usualLimits : {}).map(([name, limit]) => [name, String(limit)]);
    changeFilters({ requestRate: rate, ...Object.fromEntries(usual) });
  }
  return (
    <Card
      anchor="capacity"
      title="Capacity"
      note="The fewest GPUs that serve a rate, in whole replicas of one measured configuration. Nothing is interpolated."
    >
      <div className="flex flex-col gap-4">
        <FilterBar>
          <InputFilter
            label="Serve"
            type="number"
            placeholder="100"
            unit="requests/s"
            value={requestRate}
            onChange={setRate}
          />
          <LimitsEditor filters={filters ?? {}} />
        </FilterBar>
        {isAsked && (
          <Loaded query={capacity} height={160}>
            {(loaded) => <Result capacity={loaded} limits={limits} />}
          </Loaded>
        )}
        {requestRate && !isAsked && <ErrorLine error={new Error("The rate must be a number above 0.")} />}
      </div>
    </Card>
  );
}
