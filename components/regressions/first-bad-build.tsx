import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { OutsideLink } from "@/components/ui/page";
import { runLink } from "@/lib/client/links";
import type { FirstBadBuild, RunRef } from "@/lib/domain/regressions/trends";
import { formatDate } from "@/lib/util/display";

export function BuildLink({ run }: { run: RunRef | null }): ReactNode {
  return run ? (
    <Link className="link" href={runLink(run.runId)}>
      {run.build ?? formatDate(run.startedAt)}
    </Link>
  ) : (
    <span className="text-muted">none</span>
  );
}

export function CommitRange({ of: { lastGood, firstBad, commitRange } }: { of: FirstBadBuild }): ReactNode {
  if (!lastGood?.commit || !firstBad.commit) return <span className="text-muted">No commits were posted</span>;
  if (lastGood.commit === firstBad.commit) return <span className="text-muted">Both ran the same commit</span>;
  const range = (
    <span className="font-mono text-xs">
      {lastGood.commit.slice(0, 9)}…{firstBad.commit.slice(0, 9)}
    </span>
  );
  return commitRange ? (
    <OutsideLink href={commitRange}>{range}</OutsideLink>
  ) : (
    <>
      {range}{" "}
      <Link className="link text-xs" href="/settings?section=general">
        Set the repository to link this
      </Link>
    </>
  );
}
