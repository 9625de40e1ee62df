import type { ReactNode } from "react";
import { Action } from "@/components/ui/dialog";
import { Card } from "@/components/ui/page";
import { type Column, Table } from "@/components/ui/table";

interface ListSectionProps<Row> {
  title: string;
  note: string;
  actions?: ReactNode;
  columns: Column<Row>[];
  rows: Row[];
  keyOf(row: Row): string;
  empty: string;
}

export function ListSection<Row>({ title, note, actions, empty, ...table }: ListSectionProps<Row>): ReactNode {
  return (
    <Card flush title={title} note={note} actions={actions}>
      {table.rows.length > 0 ? (
        <Table label={title} {...table} />
      ) : (
        <p className="px-4 py-6 text-center text-muted">{empty}</p>
      )}
    </Card>
  );
}

export function RemoveAction({
  remove,
  question,
  label = "Remove",
}: {
  remove(): Promise<unknown>;
  question: string;
  label?: string;
}): ReactNode {
  return <Action label={label} title={question} look="quiet" needs="admin" submit={label} onSubmit={remove} />;
}

/** A last column whose button deletes the row, after asking. */
export function removeColumn<Row>(
  remove: (row: Row) => Promise<unknown>,
  question: (row: Row) => string,
  { label = "Remove", unless }: { label?: string; unless?(row: Row): unknown } = {},
): Column<Row> {
  return {
    header: label,
    hideHeader: true,
    cell(row) {
      return (
        !unless?.(row) && (
          <span className="-my-1 flex justify-end">
            <RemoveAction remove={() => remove(row)} question={question(row)} label={label} />
          </span>
        )
      );
    },
  };
}
