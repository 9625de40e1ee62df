import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Differences } from "@/components/ui/differences";
import { Link } from "@/components/ui/link";
import { Card, Facts } from "@/components/ui/page";
import { Badge } from "@/components/ui/status";
import { runLink } from "@/lib/client/links";
import type { History } from "@/lib/domain/regressions/trends";
import { formatChange, formatDate, formatTime } from "@/lib/util/display";
import { PointStatusBadge } from "./badges";
import { BuildLink, CommitRange } from "./first-bad-build";

export function ChosenRun({ history, point }: { history: History; point: History["points"][number] }): ReactNode {
  const onset = history.onsets.find(({ firstBad }) => firstBad.runId === point.onset);
  const title = (
    <span className="flex flex-wrap items-center gap-2">
      {point.build ?? "No build"}
      <PointStatusBadge status={point.status} run={point} />
      {point.aside && <Badge tone="warn">{point.aside}</Badge>}
    </span>
  );
  return (
    <Card
      title={title}
      note={formatTime(point.startedAt)}
      actions={
        <Link className={buttonClass()} href={runLink(point.runId)}>
          Open the run
        </Link>
      }
    >
      <p>{point.explanation}</p>
      {onset && (
        <div className="mt-3 border-t pt-3">
          <Facts
            facts={[
              ["Last good", <BuildLink key="good" run={onset.lastGood} />],
              ["First bad", <BuildLink key="bad" run={onset.firstBad} />],
              ["Commits", <CommitRange key="commits" onset={onset} />],
              [
                "What differs",
                onset.differences.length > 0 ? (
                  <div key="differences" className="pt-0.5">
                    <Differences differences={onset.differences} />
                  </div>
                ) : (
                  "Nothing in the image, profile or dependencies"
                ),
              ],
            ]}
          />
        </div>
      )}
    </Card>
  );
}

/** Lasting shifts, regressions and changes of environment, latest first. */
export function Changes({
  history: { points, changePoints, markers, onsets },
  onChoose,
}: {
  history: History;
  onChoose(runId: string): void;
}): ReactNode {
  const rows = points.toReversed().flatMap((point) => {
    const [shift, marker] = [
      changePoints.find(({ runId }) => runId === point.runId),
      markers.find(({ runId }) => runId === point.runId),
    ];
    const fell = onsets.some(({ firstBad }) => firstBad.runId === point.runId);
    return shift || marker || fell ? [{ point, shift, marker, fell }] : [];
  });
  return (
    <Card flush title="What changed, and when">
      {rows.length === 0 && (
        <p className="px-4 py-3 text-muted">No regression, lasting shift or change of image, profile or dependency.</p>
      )}
      <ul className="max-h-96 overflow-y-auto">
        {rows.map(({ point, shift, marker, fell }) => (
          <li key={point.runId} className="flex gap-3 border-t px-4 py-2 first:border-0">
            <button type="button" className="link h-5 w-20 shrink-0 text-left" onClick={() => onChoose(point.runId)}>
              {formatDate(point.startedAt)}
            </button>
            <div className="flex min-w-0 flex-col gap-1 pt-px">
              <span className="flex flex-wrap gap-2 empty:hidden">
                {fell && <Badge tone="bad">Regressed {formatChange(point.change)}</Badge>}
                {shift && <Badge tone="accent">Lasting shift {formatChange(shift.change)}</Badge>}
              </span>
              {marker && <Differences differences={marker.differences} most={3} />}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
