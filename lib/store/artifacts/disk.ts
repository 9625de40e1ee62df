import fs from "node:fs/promises";
import path from "node:path";
import { errorCode } from "@/lib/domain/problem";
import { dataPath } from "@/lib/store/data-folder";
import { syncToDisk } from "@/lib/store/sync-to-disk";
import type { Backend } from "./backend";
import { bytesOnDisk } from "./block-file";

const locationOf = (sha256: string): string => dataPath("artifacts", sha256.slice(0, 2), sha256);

function nullIfAbsent(error: unknown): null {
  if (errorCode(error) === "ENOENT") return null;
  throw error;
}

export const disk: Backend = {
  async put(sha256, stagedFile) {
    const location = locationOf(sha256);
    const made = await fs.mkdir(path.dirname(location), { recursive: true });
    await fs.rename(stagedFile, location);
    await syncToDisk(path.dirname(location));
    if (made) await Promise.all([syncToDisk(dataPath("artifacts")), syncToDisk(dataPath())]);
  },
  open: (sha256) => bytesOnDisk(locationOf(sha256)).catch(nullIfAbsent),
  async stream(sha256) {
    const handle = await fs.open(locationOf(sha256)).catch(nullIfAbsent);
    return handle && { size: (await handle.stat()).size, content: handle.createReadStream({ highWaterMark: 1 << 20 }) };
  },
  drop: (sha256) => fs.rm(locationOf(sha256), { force: true }),
};
