"use client";

import { pick } from "es-toolkit";
import type { ReactNode } from "react";
import { POINT_LOOKS, statusLabel } from "@/components/regressions/badges";
import { Cautions } from "@/components/ui/cautions";
import { Segmented } from "@/components/ui/filters";
import { Card } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { Badge } from "@/components/ui/status";
import type { Column } from "@/components/ui/table";
import { useApi } from "@/lib/client/api";
import { useFilters } from "@/lib/client/filters";
import { FLAWS } from "@/lib/domain/samples/marks";
import type { SampleChanges, SampleChangesQuery, TaskChanges } from "@/lib/domain/samples/samples";
import { formatP, measureLabel, measureName, RESULT_LABELS } from "@/lib/domain/samples/words";
import { DASH, formatCount, formatScore } from "@/lib/util/display";
import { gradedNote, PAGE, QuestionList, Tasks } from "./parts";
import { AnswerOf, Question } from "./question";

const STATE = ["task", "change", "question"] as const;

/** Losses run left of the middle and gains right, so a lopsided row is seen before it is read. */
function Balance({ row: { lost, gained }, most }: { row: TaskChanges; most: number }): ReactNode {
  const width = (count: number) => ({ width: `${(3 * count) / most}rem` });
  return (
    <span className="inline-grid grid-cols-2 tabular-nums sm:w-44">
      <span className="flex items-center justify-end gap-1.5 border-r">
        {formatCount(lost)}
        <span className="h-2.5 rounded-l-sm bg-bad" style={width(lost)} />
      </span>
      <span className="flex items-center gap-1.5">
        <span className="h-2.5 rounded-r-sm bg-good" style={width(gained)} />
        {formatCount(gained)}
      </span>
    </span>
  );
}

function columnsOf(rows: TaskChanges[]): Column<TaskChanges>[] {
  const most = Math.max(1, ...rows.flatMap(({ lost, gained }) => [lost, gained]));
  const flaws = FLAWS.filter((flaw) => rows.some(({ base, head }) => base[flaw] + head[flaw] > 0));
  return [
    { header: "Compared", numeric: true, cell: ({ compared }) => formatCount(compared) },
    {
      header: "Score",
      numeric: true,
      cell: ({ base, head, compared }) =>
        compared === 0 ? DASH : `${formatScore(base.right / compared)} → ${formatScore(head.right / compared)}`,
    },
    ...flaws.map((flaw) => ({
      header: RESULT_LABELS[flaw],
      numeric: true,
      cell: ({ base, head }: TaskChanges) =>
        base[flaw] + head[flaw] === 0 ? DASH : `${formatCount(base[flaw])} → ${formatCount(head[flaw])}`,
    })),
    {
      header: "Lost and gained",
      control: <span className="block text-center">Lost and gained</span>,
      cell: (row) => <Balance row={row} most={most} />,
    },
    { header: "p", numeric: true, cell: ({ p, compared }) => (compared === 0 ? DASH : formatP(p)) },
    {
      header: "Status",
      bare: true,
      cell: ({ status, compared }) => compared > 0 && <Badge {...POINT_LOOKS[status]}>{statusLabel(status)}</Badge>,
    },
  ];
}

function Changed({ sides, row }: { sides: SampleChangesQuery; row: TaskChanges }): ReactNode {
  const [state, set] = useFilters(STATE);
  const usual = row.lost === 0 ? "gained" : "lost";
  const change = state.change === "lost" || state.change === "gained" ? state.change : usual;
  const query = useApi("/sample-changes/questions", {
    query: { ...sides, ...pick(row, ["task", "filter", "metric"]), change, cursor: state.question, limit: PAGE },
  });
  const options = [
    { value: "lost", label: `Right to wrong ${formatCount(row.lost)}` },
    { value: "gained", label: `Wrong to right ${formatCount(row.gained)}` },
  ];
  const choose = (value: string): void => set({ task: measureName(row), change: value, question: null });
  return (
    <QuestionList
      title={measureLabel(row)}
      control={<Segmented label="Change" value={change} options={options} onChange={choose} />}
      query={query}
      cursor={state.question}
      onCursor={(question) => set({ task: measureName(row), change, question })}
    >
      {({ base, head, promptDiffers, ...item }) => (
        <Question
          key={`${item.task} ${item.docId}`}
          of={item}
          namesTask={item.task !== row.task}
          prompts={promptDiffers ? [base.prompt, head.prompt] : [head.prompt]}
        >
          <AnswerOf name="Base" answer={base} other={head} />
          <AnswerOf name="Head" answer={head} other={base} />
        </Question>
      )}
    </QuestionList>
  );
}

function ChangesCard({ sides, changes }: { sides: SampleChangesQuery; changes: SampleChanges }): ReactNode {
  const [state, set] = useFilters(STATE);
  const { summary, leading, tasks, groups, graded, warnings } = changes;
  const rows = [...groups, ...tasks];
  const named = (name: string | null): TaskChanges | undefined => rows.find((row) => measureName(row) === name);
  const chosen = named(state.task) ?? named(leading && measureName(leading));
  if (!chosen && warnings.length + graded.length === 0) return null;
  const note = `Question by question, from lm-eval's samples. p is McNemar's exact test.${gradedNote(graded)}`;
  return (
    <Card flush anchor="answers" title="Answers that changed" note={note}>
      <div className="flex flex-col gap-2 px-4 py-3 not-last:border-b">
        <p className="font-medium [overflow-wrap:anywhere]">{summary}.</p>
        <Cautions notes={warnings} />
      </div>
      {chosen && (
        <Tasks
          label="Answers that changed"
          rows={rows}
          rank={({ lost, gained, p }) => (lost > gained ? p : 2 - p)}
          columns={columnsOf(rows)}
          chosen={chosen}
          onChoose={(task) => set({ task, change: null, question: null })}
        />
      )}
      {chosen && chosen.lost + chosen.gained > 0 && <Changed sides={sides} row={chosen} />}
    </Card>
  );
}

/** Takes run ids, and draws nothing where neither run has samples. */
export function SampleChangesCard({ base, head }: { base: string; head: string }): ReactNode {
  const sides = { base: `run:${base}`, head: `run:${head}` };
  const query = useApi("/sample-changes", { query: sides });
  if (query.isPending || query.isPlaceholderData) return null;
  return <Loaded query={query}>{(changes) => <ChangesCard sides={sides} changes={changes} />}</Loaded>;
}
