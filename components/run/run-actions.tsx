"use client";

import { ChartSpline, GitCompareArrows, TrendingDown } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { EditRuns } from "@/components/runs/edit-runs";
import { DeleteRuns, ExcludeRuns, IncludeRuns } from "@/components/runs/run-changes";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { caseLink, studyLink } from "@/lib/client/links";
import { compareHref } from "@/lib/domain/run-comparison/address";
import type { Run } from "@/lib/domain/runs/run";

export function RunActions({ run }: { run: Run }): ReactNode {
  const [ids, router] = [[run.id], useRouter()];
  const Icon = run.study ? ChartSpline : TrendingDown;
  return (
    <>
      <Link className={buttonClass()} href={run.study ? studyLink(run.study) : caseLink(run.caseId, { run: run.id })}>
        <Icon size={14} aria-hidden />
        {run.study ? "Study" : "History"}
      </Link>
      <Link className={buttonClass()} href={compareHref(ids)}>
        <GitCompareArrows size={14} aria-hidden />
        Compare
      </Link>
      <EditRuns ids={ids} look={run.hardware ? "plain" : "primary"} />
      {run.excluded ? <IncludeRuns ids={ids} /> : <ExcludeRuns ids={ids} />}
      <DeleteRuns ids={ids} onGone={() => router.replace("/runs")} />
    </>
  );
}
