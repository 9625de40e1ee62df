/**
 * Files go to the store before their rows, so a post that fails leaves files that nothing lists. Each is first noted in
 * the post's staging folder, and the note is kept if the post does not end well. Only noted files are ever swept: a
 * listing of the store would take a whole board's files for litter if it were given the wrong database.
 */
import { appendFileSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { dataPath } from "@/lib/store/data-folder";

const NOTE = "stored.jsonl";

const notedFileSchema = z.object({ sha256: z.string().regex(/^[0-9a-f]{64}$/), bytes: z.number(), name: z.string() });
export type NotedFile = z.infer<typeof notedFileSchema>;

/** It is not synced, since a note that a power cut takes only leaves some room unused. */
export function noteStoring(stagingFolder: string, files: NotedFile[]): void {
  const lines = files.map(({ sha256, bytes, name }) => `${JSON.stringify({ sha256, bytes, name })}\n`);
  appendFileSync(path.join(stagingFolder, NOTE), lines.join(""));
}

/** For a staging folder whose work failed or was killed. Most have stored nothing, and have no note. */
export async function keepNote(stagingFolder: string): Promise<void> {
  const note = path.join(stagingFolder, NOTE);
  try {
    await fs.access(note);
    await fs.mkdir(dataPath("unlisted"), { recursive: true });
    await fs.rename(note, dataPath("unlisted", path.basename(stagingFolder)));
  } catch {
    // The failure of the work itself is the one to tell of.
  }
}

/** A kill may have cut the last line short. */
function filesIn(note: string): NotedFile[] {
  return note.split("\n").flatMap((line) => {
    try {
      return notedFileSchema.parse(JSON.parse(line));
    } catch {
      return [];
    }
  });
}

export async function keptNotes(): Promise<{ files: NotedFile[]; discard(): Promise<void> }[]> {
  const notes = [];
  for (const name of await fs.readdir(dataPath("unlisted")).catch(() => [])) {
    const note = dataPath("unlisted", name);
    // Servers may share a data folder, and another may have taken it.
    const text = await fs.readFile(note, "utf8").catch(() => null);
    if (text !== null) notes.push({ files: filesIn(text), discard: () => fs.rm(note, { force: true }) });
  }
  return notes;
}
