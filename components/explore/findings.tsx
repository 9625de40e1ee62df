"use client";

import { type ReactNode, useState } from "react";
import type { Given } from "@/components/runs/dimension-words";
import { Button } from "@/components/ui/button";
import { changeFilters } from "@/lib/client/filters";
import type { Exploration } from "@/lib/domain/explore/explore";
import { limitsIn } from "@/lib/domain/explore/limits";
import { Chart } from "./chart";
import { ConfigurationCard } from "./configuration-card";
import { Effects } from "./effects";
import { LeftOut } from "./left-out";
import { idOf } from "./points";
import { Ranking } from "./ranking";
import type { ViewState } from "./view-controls";

interface FindingsProps {
  found: Exploration;
  state: ViewState;
  limits: Record<string, string>;
  filters: Given;
}

/** All that is under the controls. A click on a point or a row puts that configuration in the winner's place. */
export function Findings({ found, state, limits: given, filters }: FindingsProps): ReactNode {
  const { points, failedPoints, leftOut, effects } = found;
  const [pickedId, pick] = useState<string | null>(null);
  const shown =
    [...points, ...failedPoints].find((point) => idOf(point) === pickedId) ?? (found.best ? points[0] : undefined);
  const limits = limitsIn(given);
  const hasOffMain = leftOut.some(({ reason }) => reason.endsWith("-branch"));
  return (
    <>
      {points.length > 0 && (
        <>
          <div className={shown ? "grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_23rem]" : "grid"}>
            <div className="flex min-w-0 flex-col gap-4">
              {points.length + failedPoints.length > 1 && (
                <Chart
                  found={found}
                  state={state}
                  limits={limits}
                  study={filters.study}
                  selected={shown && idOf(shown)}
                  onPick={pick}
                />
              )}
              {effects.length > 0 && <Effects found={found} />}
            </div>
            {shown && <ConfigurationCard found={found} point={shown} limits={limits} onBack={() => pick(null)} />}
          </div>
          <Ranking found={found} limits={limits} scope={JSON.stringify(filters)} onPick={pick} />
        </>
      )}
      {leftOut.length > 0 && (
        <LeftOut
          runs={leftOut}
          actions={
            hasOffMain && (
              <Button onClick={() => changeFilters({ branchRole: "main,release,other" })}>Include every branch</Button>
            )
          }
        />
      )}
    </>
  );
}
