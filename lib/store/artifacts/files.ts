import { orNotFound } from "@/lib/domain/problem";
import type { Backend, StoredStream } from "./backend";
import { type BlockFile, openBlockFile } from "./block-file";
import { disk } from "./disk";

async function backend(): Promise<Backend> {
  return disk;
}

/**
 * Stores a block file, replacing any under that hash. It is durable when this resolves. The file must be synced and in
 * a staging folder, and may be gone afterwards.
 */
export async function keepArtifact(sha256: string, stagedFile: string): Promise<void> {
  await (await backend()).put(sha256, stagedFile);
}

export async function openArtifact(sha256: string): Promise<BlockFile> {
  return openBlockFile(orNotFound(await (await backend()).open(sha256), `artifact with the hash ${sha256}`));
}

/** The block file as it is stored, or null if there is none. Read it to its end, or break out of the loop. */
export async function streamStoredArtifact(sha256: string): Promise<StoredStream | null> {
  return (await backend()).stream(sha256);
}

/** Dropping what is not there is no error. */
export async function dropArtifact(sha256: string): Promise<void> {
  await (await backend()).drop(sha256);
}
