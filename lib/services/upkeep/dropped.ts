/** How the rest of the board meets a file that retention has dropped. */

import type { Run } from "@/lib/domain/runs/run";
import { LEAST_BULKY_BYTES } from "@/lib/domain/upkeep/upkeep";
import { droppedAmong, renewArtifacts, setDropped } from "@/lib/store/artifacts/rows";
import { db } from "@/lib/store/db";
import { formatDate } from "@/lib/util/display";
import { Problem } from "@/lib/util/problem";

type Sized = { sha256: string; bytes: number };

const bulkyAmong = (files: Sized[]): string[] =>
  files.filter(({ bytes }) => bytes >= LEAST_BULKY_BYTES).map(({ sha256 }) => sha256);

export async function refuseIfDropped(sha256: string): Promise<void> {
  const at = (await droppedAmong([sha256])).get(sha256);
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

/** Wraps the storing of files, so that retention cannot take one meanwhile, and one that it had taken is back. */
export async function storingAnew(files: Sized[], store: () => Promise<unknown>): Promise<void> {
  const dropped = await renewArtifacts(bulkyAmong(files));
  await store();
  await setDropped(db(), dropped, null);
}
