import type { ReactNode } from "react";
import { caseDetail, caseTitle } from "@/lib/domain/runs/case-label";
import type { CaseFields } from "@/lib/domain/runs/run";
import { Link } from "./link";

/** Its parts stand apart, with their numbers stronger than their words, so that a column of cases can be scanned. */
export function CaseDetail({ text }: { text: string }): ReactNode {
  return text.split(/( · |(?<=^| )\d[\d,./]*(?= |$))/).map((part, at) => {
    const style = part === " · " ? "px-0.5 opacity-50" : at % 2 === 1 && "font-medium text-ink tabular-nums";
    return style ? (
      <span key={at} className={style}>
        {part}
      </span>
    ) : (
      part
    );
  });
}

/** A case on two lines: the model, and under it the load and deployment. */
export function CaseName({
  of,
  href,
  withoutConcurrency,
  children,
}: {
  of: CaseFields & { test?: string | null };
  href: string;
  /** For a table that gives it a column. */
  withoutConcurrency?: boolean;
  children?: ReactNode;
}): ReactNode {
  // A functional test has no load, so only its name tells it from the model's others.
  const test =
    of.model && of.kind === "perf" && of.isl === null && of.concurrency === null && of.test?.split("::").at(-1);
  const detail = caseDetail(withoutConcurrency ? { ...of, concurrency: null } : of);
  return (
    <div className="min-w-0 [overflow-wrap:anywhere]">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Link href={href} className="font-medium hover:text-accent hover:underline">
          {caseTitle(of)}
        </Link>
        {children}
      </div>
      <div className="text-muted text-xs">
        <CaseDetail text={[test, detail].filter(Boolean).join(" · ")} />
      </div>
    </div>
  );
}
