"use client";

import { type ReactNode, useState } from "react";
import { CompareButton } from "@/components/run-comparison/compare-link";
import { Button } from "@/components/ui/button";
import { PartialList } from "@/components/ui/folded";
import { Card } from "@/components/ui/page";
import { SelectionBar, useSelection, useTickColumn } from "@/components/ui/selection";
import { type Column, Table } from "@/components/ui/table";

const FIRST_ROWS = 30;

interface ConfigurationsCardProps<Row> {
  title: string;
  /** Sentences, and false for one that does not apply. */
  notes: (string | false | null)[];
  /** A row's id is that of the run that stands for it. */
  rows: Row[];
  columns: Column<Row>[];
  nameOf(row: Row): string;
  /** Ticks are dropped when it changes. */
  scope: string;
  onSave(): void;
}

/** A table of configurations, which can be ticked for Compare and saved as CSV. */
export function ConfigurationsCard<Row extends { id: string }>({
  title,
  notes,
  rows,
  columns,
  nameOf,
  scope,
  onSave,
}: ConfigurationsCardProps<Row>): ReactNode {
  const [count, setCount] = useState(FIRST_ROWS);
  const items = rows.slice(0, count);
  const selection = useSelection(scope);
  const ticks = useTickColumn(selection, items, nameOf);
  return (
    <>
      <Card
        flush
        title={title}
        note={notes.filter(Boolean).join(" ")}
        actions={
          <div className="-mr-1.5 text-xs">
            <Button look="quiet" aria-label={`Save ${title} as CSV`} onClick={onSave}>
              CSV
            </Button>
          </div>
        }
      >
        <PartialList part={{ items, total: rows.length }} onMore={(more) => setCount(count + more)}>
          {(shown) => <Table label={title} columns={[ticks, ...columns]} rows={shown} keyOf={({ id }) => id} />}
        </PartialList>
      </Card>
      <SelectionBar selection={selection}>
        <CompareButton ids={selection.ids} look="primary" />
      </SelectionBar>
    </>
  );
}
