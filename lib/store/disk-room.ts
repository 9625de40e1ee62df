import fs from "node:fs/promises";
import { errorCode, Problem } from "@/lib/util/problem";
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

const isOutOfRoom = (error: unknown): boolean => /^(?:ENOSPC|EDQUOT)$/.test(errorCode(error) ?? "");

type OwnFolder = "artifact" | "staging";

export function folderFault(which: OwnFolder, error: unknown): Problem {
  if (isOutOfRoom(error)) return diskIsFull();
  return new Problem(
    503,
    `The ${which} folder, in the server's data folder, cannot be used (${errorCode(error)}). A retry is safe once it can.`,
  );
}

/** Refuses a folder that cannot be made or written. A full disk passes, since results can still be read and deleted. */
export async function checkFolder(which: OwnFolder, folder: string): Promise<void> {
  try {
    await fs.mkdir(folder, { recursive: true });
    await fs.access(folder, fs.constants.W_OK | fs.constants.X_OK);
  } catch (error) {
    if (!isOutOfRoom(error)) throw folderFault(which, error);
  }
}
