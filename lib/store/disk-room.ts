import fs from "node:fs/promises";
import { Problem } from "@/lib/util/problem";
import { dataPath } from "./data-folder";

/** Below this, an upload is refused, so that the embedded database keeps room for its log and reads go on. */
const RESERVE_BYTES = 64 << 20;

export function diskIsFull(): Problem {
  return new Problem(507, "The server's disk is full. Send this again once there is room; a retry is safe.");
}

export async function isDataDiskFull(): Promise<boolean> {
  const { bavail, bsize, blocks } = await fs.statfs(dataPath());
  // Some network file systems report no size at all.
  return blocks > 0 && bavail * bsize < RESERVE_BYTES;
}
