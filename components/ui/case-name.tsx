import type { ReactNode } from "react";
import { caseDetail, caseTitle } from "@/lib/domain/case-label";
import type { CaseFields } from "@/lib/domain/run";
import { Link } from "./link";

/** A case on two lines: the model, and under it the load and setup. */
export function CaseName({
  of,
  href,
  children,
}: {
  of: CaseFields & { test?: string | null };
  href: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="min-w-0 [overflow-wrap:anywhere]">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Link href={href} className="font-medium hover:text-accent hover:underline">
          {caseTitle(of)}
        </Link>
        {children}
      </div>
      <div className="text-muted text-xs">{caseDetail(of)}</div>
    </div>
  );
}
