import type { User } from "@/lib/domain/access/tokens";
import { readPage } from "@/lib/domain/api/paging";
import type { List, PageQuery } from "@/lib/domain/api/queries";
import type { NewSavedView, SavedView } from "@/lib/domain/explore/saved-views";
import { audited } from "@/lib/store/access/audit";
import {
  findSavedView,
  insertSavedView,
  pageOfSavedViews,
  removeSavedView,
  replaceSavedView,
} from "@/lib/store/explore/saved-views";
import { idFor } from "@/lib/util/ids";
import { orNotFound, Problem } from "@/lib/util/problem";

/** The audit trail keeps all of a view, so that one that was replaced or deleted can be made again. */
const detailOf = ({ query, note }: SavedView): string => [note, `/explore?${query}`].filter(Boolean).join(": ");

export function listSavedViews(page: PageQuery): Promise<List<SavedView>> {
  return readPage(page, pageOfSavedViews);
}

export async function getSavedView(id: string): Promise<SavedView> {
  return orNotFound(await findSavedView(id), `saved view ${id}`);
}

export async function saveView({ name, note, query, replace }: NewSavedView, user: User): Promise<SavedView> {
  const view = {
    // By its name, so that a link to it still holds once it is replaced.
    id: idFor(`view ${name.toLowerCase()}`),
    name,
    note: note ?? null,
    query: query.replace(/^[^?=]*\?/, ""),
    savedBy: user.name,
    savedAt: new Date().toISOString(),
  };
  await audited(
    async (tx) => {
      if (await insertSavedView(tx, view)) return;
      if (!replace)
        throw new Problem(409, `There is already a view named "${name}". Choose another name, or replace it.`);
      await replaceSavedView(tx, view);
    },
    { by: user.name, action: "view.saved", subject: name, detail: detailOf(view) },
  );
  return view;
}

export async function deleteSavedView(id: string, user: User): Promise<void> {
  const view = await getSavedView(id);
  const entry = { by: user.name, action: "view.deleted", subject: view.name, detail: detailOf(view) };
  await audited((tx) => removeSavedView(tx, id), entry);
}
