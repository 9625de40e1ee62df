/** What a run's answers and two runs' changes share: a table of tasks, and under it one task's questions. */
import type { UseQueryResult } from "@tanstack/react-query";
import clsx from "clsx";
import { partition, sortBy } from "es-toolkit";
import type { ReactNode } from "react";
import { Folded } from "@/components/ui/folded";
import { Pager } from "@/components/ui/pager";
import { Loaded } from "@/components/ui/states";
import { type Column, Table } from "@/components/ui/table";
import type { Measure } from "@/lib/domain/samples/samples";
import { measureLabel, measureName } from "@/lib/domain/samples/words";
import { formatCount } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";

export const PAGE = 5;
const FIRST_SUBJECTS = 3;

type Row = Measure & { group: string | null };

interface TasksProps<T> {
  label: string;
  rows: T[];
  /** Whole benchmarks come first, and then their subjects by this, lowest first. */
  rank(row: T): number;
  columns: Column<T>[];
  chosen: Measure;
  onChoose(name: string): void;
}

export function Tasks<T extends Row>({ label, rows, rank, columns, chosen, onChoose }: TasksProps<T>): ReactNode {
  const [wholes, subjects] = partition(rows, ({ group }) => group === null);
  const isChosen = (row: Row): boolean => measureName(row) === measureName(chosen);
  const task: Column<T> = {
    header: "Task",
    wide: true,
    cell: (row) => (
      <button
        type="button"
        aria-pressed={isChosen(row)}
        onClick={() => onChoose(measureName(row))}
        className={clsx("text-left", row.group && "sm:pl-4", isChosen(row) ? "font-semibold" : "link")}
      >
        {measureLabel(row)}
      </button>
    ),
  };
  return (
    <Folded items={[...wholes, ...sortBy(subjects, [rank])]} first={wholes.length + FIRST_SUBJECTS}>
      {(shown) => <Table label={label} columns={[task, ...columns]} rows={shown} keyOf={measureName} />}
    </Folded>
  );
}

interface ListProps<T> {
  title: string;
  /** Chooses which of the task's questions. */
  control: ReactNode;
  query: UseQueryResult<{ items: T[]; nextCursor: string | null; total: number }>;
  cursor: string | null;
  onCursor(cursor: string | null): void;
  children(item: T): ReactNode;
}

export function QuestionList<T>({ title, control, query, cursor, onCursor, children }: ListProps<T>): ReactNode {
  const from = Number(cursor ?? 0);
  return (
    <div>
      <div className="flex flex-wrap items-center justify-between gap-2 border-t bg-page/60 px-4 py-2">
        <h3 className="font-semibold [overflow-wrap:anywhere]">{title}</h3>
        {control}
      </div>
      <Loaded query={query}>
        {({ items, nextCursor, total }) => (
          <div>
            <ol aria-label="Questions">{items.map(children)}</ol>
            {total === 0 && <p className="border-t px-4 py-3 text-muted">There are none.</p>}
            {(cursor || nextCursor) && (
              <div className="flex flex-wrap items-center justify-between gap-2 border-t px-4 py-2">
                <span className="text-muted">
                  {items.length > 0 && `${formatCount(from + 1)} to ${formatCount(from + items.length)} of `}
                  {formatCount(total)}
                </span>
                <Pager inPlace cursor={cursor} nextCursor={nextCursor} onChange={onCursor} />
              </div>
            )}
          </div>
        )}
      </Loaded>
    </div>
  );
}

export function gradedNote(graded: string[]): string {
  return graded.length > 0 ? ` Left out, for being more than right or wrong: ${listInWords(graded)}.` : "";
}
