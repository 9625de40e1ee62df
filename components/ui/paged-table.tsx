import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useFilters } from "@/lib/client/filters";
import type { List } from "@/lib/domain/api/queries";
import { Card } from "./page";
import { Pager } from "./pager";
import { Loaded } from "./states";
import { Table, type TableProps } from "./table";

interface PagedTableProps<Row> extends Omit<TableProps<Row>, "rows"> {
  /** Of the page that the URL's `cursor` names. */
  query: UseQueryResult<List<Row>>;
  /** For a second table on a page, the parameter that it has in place of `cursor`. */
  cursorName?: string;
  /** For an order of the page's own. */
  arrange?(rows: Row[]): Row[];
  /** What is shown when there are no rows. */
  children: ReactNode;
}

export function PagedTable<Row>({
  query,
  cursorName = "cursor",
  arrange,
  children,
  ...table
}: PagedTableProps<Row>): ReactNode {
  const [{ [cursorName]: cursor = null }, set] = useFilters([cursorName]);
  return (
    <Loaded query={query}>
      {({ items, nextCursor }) => (
        <>
          <Card flush>{items.length > 0 ? <Table {...table} rows={arrange?.(items) ?? items} /> : children}</Card>
          <Pager cursor={cursor} nextCursor={nextCursor} onChange={(to) => set({ [cursorName]: to })} />
        </>
      )}
    </Loaded>
  );
}
