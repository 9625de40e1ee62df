"use client";

import { Bookmark } from "lucide-react";
import type { ReactNode } from "react";
import { Action } from "@/components/ui/dialog";
import { Field } from "@/components/ui/form";
import { Notice } from "@/components/ui/status";
import { send, useApi } from "@/lib/client/api";
import { changeFilters } from "@/lib/client/filters";
import type { SavedView } from "@/lib/domain/explore/saved-views";
import { formatDate } from "@/lib/util/display";

/** The saved view that the address names. One that has been deleted is none, and its link still draws the chart. */
export function useOpenedView(id: string | null): SavedView | undefined {
  const { data, error } = useApi("/saved-views/{id}", { path: { id: id ?? "" }, enabled: id !== null });
  return error ? undefined : data;
}

function normalised(query: string | URLSearchParams): string {
  const params = new URLSearchParams(query);
  params.delete("view");
  params.sort();
  return String(params);
}

export function OpenedView({ view, shown }: { view: SavedView; shown: URLSearchParams }): ReactNode {
  const saved = new URLSearchParams(view.query);
  // The page adds its own choices to a view that left them open.
  const isSame = [...saved].every(([name, value]) => name === "view" || shown.get(name) === value);
  return (
    <Notice tone="accent" icon={Bookmark}>
      <b className="font-semibold">{view.name}</b>{" "}
      <span className="text-muted">
        {isSame ? "Saved" : "Changed since it was saved"} by {view.savedBy} on {formatDate(view.savedAt)}
      </span>
      {view.note && <p className="whitespace-pre-line">{view.note}</p>}
    </Notice>
  );
}

export function SaveView({ opened }: { opened?: SavedView }): ReactNode {
  return (
    <Action
      label="Save view"
      icon={Bookmark}
      needs="review"
      submit="Save"
      onSubmit={({ name, note }) =>
        send("POST", "/saved-views", {
          body: {
            name,
            note,
            query: normalised(location.search),
            replace: name?.toLowerCase() === opened?.name.toLowerCase(),
          },
        })
      }
      onDone={({ id }) => changeFilters({ view: id }, "replaceState")}
    >
      <Field
        label="Name"
        name="name"
        required
        defaultValue={opened?.name}
        hint={opened && "The same name replaces it, and another saves a copy."}
      />
      <Field
        label="Note"
        name="note"
        rows={4}
        defaultValue={opened?.note}
        placeholder="What it shows, and what you decided"
      />
    </Action>
  );
}
