import type { ReactNode } from "react";
import { CaseDetail } from "@/components/ui/case-name";
import { HardwareName } from "@/components/ui/hardware";
import { caseDetail, caseTitle } from "@/lib/domain/runs/case-label";
import type { CaseFields } from "@/lib/domain/runs/run";

export function RunTitle({ run }: { run: CaseFields & { test: string | null } }): ReactNode {
  return (
    <span className="flex flex-wrap items-center gap-x-2">
      <span className="text-ink">{caseTitle(run)}</span>
      <HardwareName name={run.hardware} />
      <span className="font-normal">
        <CaseDetail text={caseDetail(run)} />
      </span>
    </span>
  );
}
