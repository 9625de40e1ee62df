import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Differences } from "@/components/ui/differences";
import { Link } from "@/components/ui/link";
import { Card, Facts } from "@/components/ui/page";
import { Badge } from "@/components/ui/status";
import { runLink } from "@/lib/client/links";
import type { History } from "@/lib/domain/regressions/trends";
import { formatChange, formatDate, formatPercent, formatTime } from "@/lib/util/display";
import { asideLabel, PointStatusBadge } from "./badges";
import { BuildLink, CommitRange } from "./first-bad-build";

export function ChosenRun({ history, point }: { history: History; point: History["points"][number] }): ReactNode {
  const regression = history.onsets.find(({ firstBad }) => firstBad.runId === point.onset);
  const title = (
    <span className="flex flex-wrap items-center gap-2">
      {point.build ?? "No build"}
      <PointStatusBadge status={point.status} run={point} />
      {point.aside && <Badge tone="warn">{asideLabel(point.aside)}</Badge>}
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
      {regression?.firstBad.runId === point.runId && regression.changedSettings.length > 0 && (
        <p className="mt-2">
          Against the runs with the settings before, it is {formatChange(regression.change)}, beyond a limit of{" "}
          {formatPercent(regression.limit)}.
        </p>
      )}
      {regression?.firstBad.runId === point.runId && point.status === "steady" && (
        <p className="mt-2">
          One run does not show it. Together, the nights from this one on are {formatChange(regression.change)}, beyond
          a limit of {formatPercent(regression.limit)}.
        </p>
      )}
      {regression && (
        <div className="mt-3 border-t pt-3">
          <Facts
            facts={[
              ["Last good", <BuildLink key="good" run={regression.lastGood} />],
              ["First bad", <BuildLink key="bad" run={regression.firstBad} />],
              ["Commits", <CommitRange key="commits" of={regression} />],
              [
                "What differs",
                regression.differences.length > 0 ? (
                  <div key="differences" className="pt-0.5">
                    <Differences differences={regression.differences} />
                  </div>
                ) : (
                  "Nothing in the image, serving settings or dependencies"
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
    const begun = onsets.find(({ firstBad }) => firstBad.runId === point.runId);
    const recovered = onsets.some(({ recoveredIn }) => recoveredIn?.runId === point.runId);
    return shift || marker || begun || recovered ? [{ point, shift, marker, begun, recovered }] : [];
  });
  return (
    <Card flush title="What changed, and when">
      {rows.length === 0 && (
        <p className="px-4 py-3 text-muted">No regression, lasting shift or change of image, setting or dependency.</p>
      )}
      <ul className="max-h-96 overflow-y-auto">
        {rows.map(({ point, shift, marker, begun, recovered }) => (
          <li key={point.runId} className="flex gap-3 border-t px-4 py-2 first:border-0">
            <button type="button" className="link h-5 w-20 shrink-0 text-left" onClick={() => onChoose(point.runId)}>
              {formatDate(point.drawnAt)}
            </button>
            <div className="flex min-w-0 flex-col gap-1 pt-px">
              <span className="flex flex-wrap gap-2 empty:hidden">
                {begun && <Badge tone="bad">Regressed {formatChange(begun.change)}</Badge>}
                {recovered && <Badge tone="good">Recovered</Badge>}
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
