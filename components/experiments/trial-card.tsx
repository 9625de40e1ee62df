import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Card, Facts } from "@/components/ui/page";
import { Notice, RunBadges, VerdictBadge } from "@/components/ui/status";
import { logLink, runLink } from "@/lib/client/links";
import type { Trial } from "@/lib/domain/experiments/experiments";
import { DASH, formatCount, formatPercent, formatScore, formatTime } from "@/lib/util/display";
import { baseName } from "@/lib/util/paths";
import { capitalised } from "@/lib/util/text";

const figure = (text: string): ReactNode => <span className="block text-right tabular-nums">{text}</span>;

function accuracyOf({ score, accuracyThreshold, verdict }: Trial): string {
  if (score === null) return verdict === "fail" && accuracyThreshold !== null ? "Not reached" : DASH;
  return `${formatScore(score)}${accuracyThreshold === null ? "" : `, threshold ${accuracyThreshold}`}`;
}

export function TrialCard({ trial }: { trial: Trial }): ReactNode {
  const { id, number, arm, verdict, summary, requests, cause, flaws, excluded, cutDown } = trial;
  return (
    <Card
      className={clsx(excluded && "border-dashed")}
      title={
        <Link href={runLink(id)} className="hover:text-accent hover:underline">
          {number}. {capitalised(arm ?? "no arm")}
        </Link>
      }
      note={formatTime(trial.startedAt)}
      actions={
        <>
          <VerdictBadge verdict={verdict} />
          <RunBadges
            run={{ regressed: false, experiment: null, study: null, bisect: null, verdict, excluded, cutDown }}
          />
        </>
      }
    >
      <div className="flex flex-col gap-3">
        <Facts
          facts={[
            ["Planned", figure(formatCount(requests.planned))],
            ["OK", figure(formatCount(requests.ok))],
            ["Cancelled", figure(formatCount(requests.cancelled))],
            ["Errored", figure(formatCount(requests.errored))],
            ["Missing", figure(formatCount(requests.missing))],
            ["Error rate", figure(formatPercent(trial.errorRate))],
            ["Accuracy", figure(accuracyOf(trial))],
          ]}
        />
        <div className="border-t pt-3 [overflow-wrap:anywhere]">
          {cause ? (
            <>
              <p className="text-muted text-xs">
                {cause.role === "cause" ? "Cause" : "First symptom; the cause is not in the logs"}
              </p>
              <p className="line-clamp-4 font-mono text-xs leading-5">{cause.message}</p>
              <Link className="link text-xs" href={logLink(id, cause.file, cause.line)}>
                {baseName(cause.file)}, line {formatCount(cause.line)}
              </Link>
            </>
          ) : (
            <p className="text-muted">{summary}.</p>
          )}
        </div>
        {flaws.length > 0 && (
          <Notice tone="warn">
            This trial is no evidence. {flaws.filter((flaw) => cause || flaw !== summary).map((flaw) => `${flaw}. `)}
          </Notice>
        )}
      </div>
    </Card>
  );
}
