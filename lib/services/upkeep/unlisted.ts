import { chunk } from "es-toolkit";
import { eraseFreed, freeUnlisted } from "@/lib/store/artifacts/freed";
import { keptNotes } from "@/lib/store/artifacts/unlisted";
import { transaction } from "@/lib/store/db";
import { uploadIdsAfter } from "@/lib/store/ingest/uploads";
import { lockAllFamilies } from "@/lib/store/runs/write";

const MARKED_AT_ONCE = 1000;

/** Erases the files of posts that failed, as a deletion does. So a retry may come at any moment, and loses nothing. */
export async function sweepUnlisted(): Promise<void> {
  const notes = await keptNotes();
  // An empty board may be taking a restore, whose files have no rows until its end.
  if (notes.length === 0 || (await uploadIdsAfter("", 1)).length === 0) return;
  for (const files of chunk(
    notes.flatMap((note) => note.files),
    MARKED_AT_ONCE,
  ))
    await transaction(async (tx) => {
      await lockAllFamilies(tx);
      await freeUnlisted(tx, files);
    });
  await eraseFreed();
  for (const note of notes) await note.discard();
}
