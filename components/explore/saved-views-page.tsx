"use client";

import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Action } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page";
import { PagedTable } from "@/components/ui/paged-table";
import { Empty } from "@/components/ui/states";
import type { Column } from "@/components/ui/table";
import { send, useApi } from "@/lib/client/api";
import { useFilters } from "@/lib/client/filters";
import type { SavedView } from "@/lib/domain/explore/saved-views";
import { formatDate } from "@/lib/util/display";
import { savedViewLink } from "./address";
import { ExploreTabs } from "./explore-tabs";

const COLUMNS: Column<SavedView>[] = [
  {
    header: "View",
    wide: true,
    cell: (view) => (
      <>
        <Link href={savedViewLink(view)} className="link font-medium">
          {view.name}
        </Link>
        {view.note && <div className="whitespace-pre-line text-muted">{view.note}</div>}
      </>
    ),
  },
  { header: "Saved by", cell: ({ savedBy }) => savedBy },
  { header: "Saved", cell: ({ savedAt }) => formatDate(savedAt) },
  {
    header: "Actions",
    hideHeader: true,
    cell: ({ id, name }) => (
      <Action
        label="Delete"
        title={`Delete ${name}`}
        icon={Trash2}
        look="quiet"
        needs="review"
        submit="Delete"
        submitLook="danger"
        onSubmit={() => send("DELETE", "/saved-views/{id}", { path: { id } })}
      >
        <p>Its name and note go. Its runs stay, and links to it still draw the same chart.</p>
      </Action>
    ),
  },
];

export function SavedViewsPage(): ReactNode {
  const [{ cursor }] = useFilters(["cursor"]);
  const views = useApi("/saved-views", { query: { cursor } });
  const latest = views.data?.items[0];
  return (
    <>
      <ExploreTabs />
      <PageHeader
        title="Saved views"
        answer={
          cursor
            ? "Earlier views"
            : views.data && (latest ? `The latest is ${latest.name}` : "No view has been saved yet")
        }
      />
      <PagedTable query={views} label="Saved views" columns={COLUMNS} keyOf={({ id }) => id}>
        <Empty title="Keep a chart, and say what it showed">
          Save view, on the Chart tab, keeps its filters, axes and limits under a name. It is drawn afresh from the runs
          each time.
        </Empty>
      </PagedTable>
    </>
  );
}
