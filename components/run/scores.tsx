import { Scissors } from "lucide-react";
import type { ReactNode } from "react";
import { RunAnswers } from "@/components/samples/run-answers";
import { Card } from "@/components/ui/page";
import { Badge } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { scoreLabel } from "@/lib/domain/accuracy/score-name";
import type { Run, Score } from "@/lib/domain/runs/run";
import { formatCount, formatScore } from "@/lib/util/display";

const identity = ({ task, filter, metric, phase, value }: Score): string =>
  JSON.stringify([task, filter, metric, phase, value]);

function ScoreTable({ run: { scores, gatedScore, accuracyThreshold } }: { run: Run }): ReactNode {
  if (scores.length === 0) return null;
  const gated = (score: Score): boolean =>
    accuracyThreshold !== null && gatedScore !== null && identity(score) === identity(gatedScore);
  const task = (score: Score): ReactNode => (
    <span className={`flex flex-wrap items-center gap-2 ${score.group ? "pl-4" : ""}`}>
      {scoreLabel(score.task)}
      {score.phase && <Badge tone="neutral">{score.phase} the load</Badge>}
      {gated(score) && <Badge tone="accent">Threshold {accuracyThreshold}</Badge>}
      {score.limit !== undefined && (
        <Badge tone="warn" icon={Scissors}>
          Limited sample
        </Badge>
      )}
    </span>
  );
  const columns: Column<Score>[] = [
    { header: "Task", wide: true, cell: task },
    { header: "Filter", cell: ({ filter }) => filter },
    {
      header: "Metric",
      cell: ({ metric, lowerIsBetter }) => `${scoreLabel(metric)}${lowerIsBetter ? " (lower is better)" : ""}`,
    },
    { header: "Score", numeric: true, cell: ({ value }) => <span className="font-medium">{formatScore(value)}</span> },
    { header: "Standard error", numeric: true, cell: ({ stderr }) => formatScore(stderr) },
    {
      header: "Samples",
      numeric: true,
      cell: ({ samples, fullSamples }) =>
        `${formatCount(samples)}${fullSamples && fullSamples !== samples ? ` of ${formatCount(fullSamples)}` : ""}`,
    },
  ];
  return (
    <Card flush title="Scores">
      <div className="max-h-[32rem] overflow-y-auto">
        <Table label="Scores" columns={columns} rows={scores.slice(0, 1000)} keyOf={(_score, index) => String(index)} />
      </div>
    </Card>
  );
}

export function Scores({ run }: { run: Run }): ReactNode {
  return (
    <>
      <ScoreTable run={run} />
      <RunAnswers run={run} />
    </>
  );
}
