"use client";

import { pick } from "es-toolkit";
import type { ReactNode } from "react";
import { Cautions } from "@/components/ui/cautions";
import { Segmented } from "@/components/ui/filters";
import { Card } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import type { Column } from "@/components/ui/table";
import { useApi } from "@/lib/client/api";
import { useFilters } from "@/lib/client/filters";
import { accuracyMetricOf } from "@/lib/domain/accuracy/score-name";
import type { Run } from "@/lib/domain/runs/run";
import { FLAWS, RESULTS, SAMPLES_FORMAT } from "@/lib/domain/samples/marks";
import type { SampleSummary, TaskResults } from "@/lib/domain/samples/samples";
import { measureLabel, measureName, RESULT_LABELS } from "@/lib/domain/samples/words";
import { formatCount } from "@/lib/util/display";
import { gradedNote, PAGE, QuestionList, Tasks } from "./parts";
import { AnswerOf, Question } from "./question";

const STATE = ["task", "result", "question"] as const;
const NOT_RIGHT = "all";

const COLUMNS: Column<TaskResults>[] = [
  { header: "Questions", numeric: true, cell: ({ questions }) => formatCount(questions) },
  ...RESULTS.map((result) => ({
    header: RESULT_LABELS[result],
    numeric: true,
    cell: ({ results }: TaskResults) => (
      <span className={results[result] === 0 ? "text-muted" : undefined}>{formatCount(results[result])}</span>
    ),
  })),
];

function Questions({ id, row }: { id: string; row: TaskResults }): ReactNode {
  const [state, set] = useFilters(STATE);
  const result = RESULTS.find((each) => each === state.result);
  const query = useApi("/runs/{id}/samples/questions", {
    path: { id },
    query: { ...pick(row, ["task", "filter", "metric"]), result, cursor: state.question, limit: PAGE },
  });
  const flaws = FLAWS.filter((each) => row.results[each] > 0 || each === result);
  const kinds = [...(flaws.length > 0 || result === "wrong" ? (["wrong"] as const) : []), ...flaws, "right" as const];
  const options = [
    {
      value: NOT_RIGHT,
      label: `${kinds.length > 1 ? "Not right" : "Wrong"} ${formatCount(row.questions - row.results.right)}`,
    },
    ...kinds.map((value) => ({ value, label: `${RESULT_LABELS[value]} ${formatCount(row.results[value])}` })),
  ];
  const choose = (value: string): void =>
    set({ task: measureName(row), result: value === NOT_RIGHT ? null : value, question: null });
  return (
    <QuestionList
      title={measureLabel(row)}
      control={<Segmented label="Answers" value={result ?? NOT_RIGHT} options={options} onChange={choose} />}
      query={query}
      cursor={state.question}
      onCursor={(question) => set({ task: measureName(row), question })}
    >
      {(item) => (
        <Question
          key={`${item.task} ${item.docId}`}
          of={item}
          namesTask={item.task !== row.task}
          prompts={[item.answer.prompt]}
        >
          <AnswerOf answer={item.answer} />
        </Question>
      )}
    </QuestionList>
  );
}

function AnswersCard({
  run,
  samples: { tasks, groups, graded, warnings },
}: {
  run: Run;
  samples: SampleSummary;
}): ReactNode {
  const [state, set] = useFilters(STATE);
  const rows = [...groups, ...tasks];
  const named = (name: string | null): TaskResults | undefined => rows.find((row) => measureName(row) === name);
  const chosen = named(state.task) ?? named(run.gatedScore && accuracyMetricOf(run.gatedScore)) ?? rows[0];
  const note = `From lm-eval's samples. Cut off is judged from an output's length and ending.${gradedNote(graded)}`;
  return (
    <Card flush anchor="answers" title="Answers" note={note}>
      <div className="border-b p-3 empty:hidden">
        <Cautions notes={warnings} />
      </div>
      {chosen ? (
        <>
          <Tasks
            label="Answers"
            rows={rows}
            rank={({ results, questions }) => results.right / questions}
            columns={COLUMNS}
            chosen={chosen}
            onChoose={(task) => set({ task, result: null, question: null })}
          />
          <Questions id={run.id} row={chosen} />
        </>
      ) : (
        <p className="px-4 py-3 text-muted">No answer of this run is marked right or wrong.</p>
      )}
    </Card>
  );
}

export function RunAnswers({ run }: { run: Run }): ReactNode {
  const enabled = run.artifacts.some(({ format }) => format === SAMPLES_FORMAT);
  const query = useApi("/runs/{id}/samples", { path: { id: run.id }, enabled });
  return enabled && <Loaded query={query}>{(samples) => <AnswersCard run={run} samples={samples} />}</Loaded>;
}
