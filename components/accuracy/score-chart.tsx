import clsx from "clsx";
import { CircleX, GitBranch, Scissors, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Plot } from "@/components/charts/plot";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Badge, LookBadge, type NamedLook } from "@/components/ui/status";
import { runLink } from "@/lib/client/links";
import type { LatestEval, ScorePoint } from "@/lib/domain/accuracy/accuracy";
import { type EvalStatus, isProblem } from "@/lib/domain/accuracy/statuses";
import { formatDate, formatScore, plural } from "@/lib/util/display";
import {
  describeSamples,
  type ModelScores,
  type Panel,
  scoreSeries,
  scoreWithError,
  thresholdTrack,
} from "./score-series";

/** What can be wrong with an eval, other than a score below its threshold. */
const PROBLEM_LOOKS: Partial<Record<EvalStatus, NamedLook>> = {
  dropped: { tone: "bad", icon: CircleX, label: "Dropped under load" },
  failed: { tone: "bad", icon: CircleX, label: "Run failed" },
  invalid: { tone: "warn", icon: TriangleAlert, label: "Run invalid" },
  unscored: { tone: "warn", icon: TriangleAlert, label: "No score" },
};

export function EvalResult({ score, status }: Pick<LatestEval, "score" | "status">): ReactNode {
  const look = PROBLEM_LOOKS[status];
  return (
    <span className="flex flex-wrap items-center gap-x-2 gap-y-1 tabular-nums">
      {score && <span className="font-semibold">{scoreWithError(score)}</span>}
      {look ? <LookBadge look={look} /> : score && <Margin score={score} proved={status === "meets"} />}
      {score?.limited && (
        <Badge tone="warn" icon={Scissors}>
          Limited sample
        </Badge>
      )}
    </span>
  );
}

function Margin({ score, proved }: { score: ScorePoint; proved: boolean }): ReactNode {
  if (score.margin === null) return null;
  const tone = score.below ? "bad" : proved && !score.limited ? "good" : "neutral";
  return (
    <Badge tone={tone} icon={score.below ? CircleX : undefined}>
      {formatScore(Math.abs(score.margin))} {score.below ? "below" : "above"} {score.threshold}
    </Badge>
  );
}

interface StandingProps {
  standing: LatestEval;
  namesBranch: boolean;
  children?: ReactNode;
}

/** How one hardware stands on one branch, and the run that says so. */
export function Standing({ standing, namesBranch, children }: StandingProps): ReactNode {
  const { id, hardware, branch, build, startedAt, score, status, reason } = standing;
  const note = score && (status === "below" || !isProblem(status)) ? describeSamples(score) : reason;
  return (
    <div className="min-w-0">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <h3 className={clsx("flex min-w-0 flex-wrap items-center gap-x-2 font-medium", namesBranch && "basis-full")}>
          <HardwareName name={hardware} />
          {namesBranch && (
            <span className="flex items-center gap-1 font-normal text-muted [overflow-wrap:anywhere]">
              <GitBranch size={12} className="shrink-0" aria-hidden />
              {branch}
            </span>
          )}
        </h3>
        <EvalResult {...standing} />
      </div>
      <p className="mb-1.5 flex min-h-5 flex-wrap items-center gap-x-2 text-muted text-xs">
        <span className="line-clamp-2 [overflow-wrap:anywhere]">
          <Link className={isProblem(status) ? "link" : "hover:text-accent hover:underline"} href={runLink(id)}>
            {build ?? formatDate(startedAt)}
          </Link>{" "}
          · {note}
        </span>
        {children}
      </p>
    </div>
  );
}

/** One hardware's scores. A model's panels share both axes, so that they can be compared by eye. */
export function ScorePanel({
  model,
  panel,
  namesBranch,
}: {
  model: ModelScores;
  panel: Panel;
  namesBranch: boolean;
}): ReactNode {
  const all = model.panels.flatMap(({ points }) => points);
  const heights = all.flatMap(({ value, stderr, threshold }) => [
    value - (stderr ?? 0),
    value + (stderr ?? 0),
    threshold ?? value,
  ]);
  const limited = panel.points.filter((point) => point.limited).length;
  const label = `${model.model} on ${panel.hardware}${namesBranch ? `, ${panel.branch}` : ""}`;
  return (
    <figure aria-label={label} className="flex min-w-0 flex-col justify-between">
      <Standing standing={panel.standing} namesBranch={namesBranch}>
        {limited > 0 && !panel.latest.limited && (
          <Badge tone="warn" icon={Scissors}>
            {plural(limited, "earlier limited sample")}
          </Badge>
        )}
      </Standing>
      <Plot
        label={label}
        series={scoreSeries(panel)}
        height={190}
        x={{ scale: "time", include: all.map(({ startedAt }) => Date.parse(startedAt)) }}
        y={{ scale: "linear", include: heights }}
        limits={[thresholdTrack(panel.points)]}
      />
    </figure>
  );
}
