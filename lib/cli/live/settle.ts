/** Once the test has ended, makes what was collected agree with the folder, byte for byte. */
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { crc32 } from "node:zlib";
import type { LiveFile } from "@/lib/domain/live/updates";
import { gunzipped } from "@/lib/services/ingest/archives";
import { groupBy } from "@/lib/util/collections";
import type { FollowedFolder } from "./folder";
import type { FileState } from "./followed-file";
import type { Journal } from "./journal";

/** The SHA-256 of the start of a file, if that is what was taken. */
async function hashIfSame({ bytes, sum }: FileState, content: AsyncIterable<Buffer>): Promise<string | null> {
  const hash = createHash("sha256");
  let [seen, own] = [0, 0];
  try {
    for await (const chunk of content) {
      const part = chunk.subarray(0, bytes - seen);
      [seen, own] = [seen + part.length, crc32(part, own)];
      hash.update(part);
      if (seen === bytes) break;
    }
  } catch {
    return null;
  }
  return seen === bytes && own === sum ? hash.digest("hex") : null;
}

/** A rotation may copy or compress a log before it cuts or deletes it. */
async function hasCopy(log: FileState, present: { name: string; file: string }[]): Promise<boolean> {
  const stem = log.name.replace(/(?:\.\w+)?(?:\.\d+)?$/, "");
  for (const { name, file } of present.filter((each) => each.name.startsWith(stem))) {
    const content = fs.createReadStream(file);
    if (await hashIfSame(log, name.endsWith(".gz") ? gunzipped(content) : content)) return true;
  }
  return false;
}

/** The files that the board is to join. Any other file of the folder must still be sent whole. */
export async function settle(folder: FollowedFolder, present: { name: string; file: string }[]): Promise<LiveFile[]> {
  for (const log of folder.files.filter(({ ended }) => ended)) if (await hasCopy(log, present)) folder.forget(log);
  const settled: LiveFile[] = [];
  for (const [name, own] of groupBy(folder.files, (file) => file.name)) {
    const current = own.find(({ ended }) => !ended);
    const sha256 = current?.bytes ? await hashIfSame(current, fs.createReadStream(folder.pathOf(current) ?? "")) : null;
    // Logs that were joined are in no folder, so there is no push that they could be a retry of.
    if (own.length > 1 || !current) settled.push(...own.map(({ id }) => ({ id, name })));
    else if (sha256) settled.push({ id: current.id, name, original: { sha256, secrets: current.secrets } });
  }
  return settled;
}

/** For when the board cannot take them: puts the logs that were deleted or cut back in the folder, masked. */
export function putBack(root: string, { files }: FollowedFolder, journal: Journal): void {
  for (const [name, own] of groupBy(
    files.filter(({ ended }) => ended),
    (file) => file.name,
  )) {
    const usual = path.join(root, name);
    const file = fs.existsSync(usual) ? path.join(path.dirname(usual), `earlier-${path.basename(usual)}`) : usual;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    for (const text of journal.textOf(own.map(({ id }) => id))) fs.appendFileSync(file, text);
  }
}
