import { uniqBy } from "es-toolkit";
import { ArrowDownRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/status";
import { useApi } from "@/lib/client/api";
import { caseLink } from "@/lib/client/links";
import type { Case } from "@/lib/domain/regressions/trends";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { formatChange } from "@/lib/util/display";

/** A case's page answers for one metric, and a good answer there must not hide an open regression in another. */
export function OtherRegressions({ of, metric: shown }: { of: Case; metric: string }): ReactNode {
  const { data } = useApi("/regressions", { query: { caseId: of.id, state: "open" } });
  const open = (data?.items ?? [])
    .flatMap(({ cases }) => cases)
    .flatMap(({ metrics, firstBad }) => metrics.map((each) => ({ ...each, run: firstBad.runId })))
    .filter(({ recovered }) => !recovered);
  if (open.length === 0 || open.some(({ metric }) => metric === shown)) return null;
  return (
    <Notice tone="bad" icon={ArrowDownRight}>
      <p className="flex flex-wrap gap-x-3">
        <b className="font-semibold">This case has an open regression in another metric.</b>
        {uniqBy(open, ({ metric }) => metric).map(({ metric, change, run }) => (
          <Link key={metric} className="link" href={caseLink(of.id, { metric, run })}>
            {metricInfo(metric).label} {formatChange(change)}
          </Link>
        ))}
      </p>
    </Notice>
  );
}
