import { CircleX, Scissors } from "lucide-react";
import type { ReactNode } from "react";
import { Plot } from "@/components/charts/plot";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Badge } from "@/components/ui/status";
import { runLink } from "@/lib/client/links";
import type { ScorePoint } from "@/lib/domain/accuracy/accuracy";
import { formatDate, formatScore, plural } from "@/lib/util/display";
import {
  describeSamples,
  type ModelScores,
  type Panel,
  scoreSeries,
  scoreWithError,
  thresholdTrack,
} from "./score-series";

export function LatestScore({ score }: { score: ScorePoint }): ReactNode {
  return (
    <span className="flex flex-wrap items-center gap-x-2 gap-y-1 tabular-nums">
      <span className="font-semibold">{scoreWithError(score)}</span>
      {score.margin !== null && (
        <Badge tone={score.below ? "bad" : score.limited ? "neutral" : "good"} icon={score.below ? CircleX : undefined}>
          {formatScore(Math.abs(score.margin))} {score.below ? "below" : "above"} {score.threshold}
        </Badge>
      )}
      {score.limited && (
        <Badge tone="warn" icon={Scissors}>
          Limited sample
        </Badge>
      )}
    </span>
  );
}

/** One hardware's scores. A model's panels share both axes, so that they can be compared by eye. */
export function ScorePanel({ model, panel }: { model: ModelScores; panel: Panel }): ReactNode {
  const all = model.panels.flatMap(({ points }) => points);
  const heights = all.flatMap(({ value, stderr, threshold }) => [
    value - (stderr ?? 0),
    value + (stderr ?? 0),
    threshold ?? value,
  ]);
  const limited = panel.points.filter((point) => point.limited).length;
  return (
    <figure aria-label={`${model.model} on ${panel.hardware}`} className="min-w-0">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <h3 className="font-medium">
          <HardwareName name={panel.hardware} />
        </h3>
        <LatestScore score={panel.latest} />
      </div>
      <p className="mb-1.5 flex min-h-5 flex-wrap items-center gap-x-2 text-muted text-xs">
        <span className="[overflow-wrap:anywhere]">
          <Link className="hover:text-accent hover:underline" href={runLink(panel.latest.id)}>
            {panel.latest.build ?? formatDate(panel.latest.startedAt)}
          </Link>{" "}
          · {describeSamples(panel.latest)}
        </span>
        {limited > 0 && !panel.latest.limited && (
          <Badge tone="warn" icon={Scissors}>
            {plural(limited, "earlier limited sample")}
          </Badge>
        )}
      </p>
      <Plot
        label={`${model.model} on ${panel.hardware}`}
        series={scoreSeries(panel)}
        height={190}
        x={{ scale: "time", include: all.map(({ startedAt }) => Date.parse(startedAt)) }}
        y={{ scale: "linear", include: heights }}
        limits={[thresholdTrack(panel.points)]}
      />
    </figure>
  );
}
