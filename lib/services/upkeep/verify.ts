import { createHash } from "node:crypto";
import type { Verified } from "@/lib/domain/upkeep/upkeep";
import { openArtifact } from "@/lib/store/artifacts/files";
import { type ArtifactRow, artifactsAfter, droppedAmong } from "@/lib/store/artifacts/rows";
import { damageIn, MISMATCH } from "./damage";
import { overlapped } from "./overlapped";

const BATCH_FILES = 1000;
const BATCH_BYTES = 1e9;

async function problemWith({ sha256, bytes }: ArtifactRow): Promise<string | null> {
  const [file, hash] = [await openArtifact(sha256), createHash("sha256")];
  for await (const block of file.blocksFrom(0)) hash.update(block);
  if (hash.digest("hex") !== sha256) return MISMATCH;
  return file.index.bytes === bytes ? null : "its index gives the wrong size";
}

/** Reads a batch of stored files back, from the cursor on, and holds each against its hash. */
export async function verify(cursor = ""): Promise<Verified> {
  const rows = await artifactsAfter(cursor, BATCH_FILES);
  let bytesAhead = 0;
  const batch = rows.filter(({ bytes, droppedAt }) => {
    const fits = bytesAhead < BATCH_BYTES;
    bytesAhead += droppedAt ? 0 : bytes;
    return fits;
  });
  const isLast = batch.length === rows.length && rows.length < BATCH_FILES;
  const nextCursor = isLast ? null : (batch.at(-1)?.sha256 ?? null);
  const verified: Verified = { checked: 0, bytes: 0, dropped: 0, damaged: [], nextCursor };
  const outcomes = overlapped(batch, async (row) => ({
    ...row,
    problem: row.droppedAt ? null : await problemWith(row).catch(damageIn),
  }));
  for await (const { sha256, name, bytes, droppedAt, problem } of outcomes) {
    if (droppedAt || (problem && (await droppedAmong([sha256])).size > 0)) verified.dropped++;
    else {
      verified.checked++;
      verified.bytes += bytes;
      if (problem) verified.damaged.push({ sha256, name, problem });
    }
  }
  return verified;
}
