"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Table, type TableProps } from "@/components/ui/table";
import { formatCount } from "@/lib/util/display";

/** The first rows, and the rest on request: thousands would take seconds to draw. */
export function LongTable<Row>({ first, rows, ...table }: TableProps<Row> & { first: number }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const isCut = !isWhole && rows.length > first * 1.25;
  return (
    <>
      <Table {...table} rows={isCut ? rows.slice(0, first) : rows} />
      {isCut && (
        <div className="border-t px-2 py-1.5">
          <Button look="quiet" onClick={() => setWhole(true)}>
            Show all {formatCount(rows.length)}
          </Button>
        </div>
      )}
    </>
  );
}
