import type { SavedView } from "@/lib/domain/explore/saved-views";
import { type Db, db } from "@/lib/store/db";
import type * as Model from "@/lib/store/generated/client";

const toView = (row: Model.SavedView): SavedView => ({ ...row, savedAt: row.savedAt.toISOString() });

/** The latest first. */
export async function pageOfSavedViews(skip: number, take: number): Promise<SavedView[]> {
  return (await db().savedView.findMany({ orderBy: [{ savedAt: "desc" }, { id: "asc" }], skip, take })).map(toView);
}

export async function findSavedView(id: string): Promise<SavedView | null> {
  const row = await db().savedView.findUnique({ where: { id } });
  return row && toView(row);
}

/** Resolves to false if there is one with that id already. */
export async function insertSavedView(tx: Db, data: SavedView): Promise<boolean> {
  return (await tx.savedView.createMany({ data, skipDuplicates: true })).count > 0;
}

export async function replaceSavedView(tx: Db, data: SavedView): Promise<void> {
  await tx.savedView.updateMany({ where: { id: data.id }, data });
}

export async function removeSavedView(tx: Db, id: string): Promise<void> {
  await tx.savedView.deleteMany({ where: { id } });
}
