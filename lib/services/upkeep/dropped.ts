/** How the rest of the board meets a file that retention has dropped, or that went with a deleted run. */

import type { Run } from "@/lib/domain/runs/run";
import { LEAST_BULKY_BYTES } from "@/lib/domain/upkeep/upkeep";
import { keepArtifacts } from "@/lib/store/artifacts/files";
import { droppedAmong, isErasure, markStored, renewArtifacts, wasFreed } from "@/lib/store/artifacts/rows";
import { formatDate } from "@/lib/util/display";
import { Problem } from "@/lib/util/problem";

type Sized = { sha256: string; bytes: number };

const bulkyAmong = (files: Sized[]): string[] =>
  files.filter(({ bytes }) => bytes >= LEAST_BULKY_BYTES).map(({ sha256 }) => sha256);

export async function refuseIfDropped(sha256: string): Promise<void> {
  const at = (await droppedAmong([sha256])).get(sha256);
  if (at && (await wasFreed(sha256))) throw new Problem(404, `There is no artifact with the hash ${sha256}.`);
  if (at)
    throw new Problem(
      410,
      `Retention dropped this file on ${formatDate(at.getTime())}. Its run's results and verdict are kept.`,
    );
}

export async function anyDropped(files: Sized[]): Promise<boolean> {
  return (await droppedAmong(bulkyAmong(files))).size > 0;
}

export async function withDropsMarked<T extends Pick<Run, "artifacts">>(run: T): Promise<T> {
  const dropped = await droppedAmong(bulkyAmong(run.artifacts));
  if (dropped.size === 0) return run;
  return {
    ...run,
    artifacts: run.artifacts.map((file) => ({ ...file, droppedAt: dropped.get(file.sha256)?.toISOString() })),
  };
}

type StagedBytes = Sized & { file: string };

async function renewAndStore(hashes: string[], files: StagedBytes[]): Promise<void> {
  const dropped = await renewArtifacts(hashes);
  await keepArtifacts(files);
  await markStored(dropped);
}

/** Stores files so that retention cannot take one meanwhile, and one that it had taken is back. */
export function storingAnew(files: StagedBytes[]): Promise<void> {
  return renewAndStore(bulkyAmong(files), files);
}

/** `commit` stores the rows of an upload whose files are stored. If it finds some erased, they are stored again first. */
export async function despiteErasure<T>(files: StagedBytes[], commit: () => Promise<T>): Promise<T> {
  try {
    return await commit();
  } catch (error) {
    if (!isErasure(error)) throw error;
    const erased = await droppedAmong(files.map(({ sha256 }) => sha256));
    await renewAndStore(
      [...erased.keys()],
      files.filter(({ sha256 }) => erased.has(sha256)),
    );
    return despiteErasure(files, commit);
  }
}
