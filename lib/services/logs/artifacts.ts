import type { PatternPreview, SearchQuery, SearchResult } from "@/lib/domain/logs/viewer";
import { inWorker } from "@/lib/services/worker/pool";
import { openArtifact } from "@/lib/store/artifacts/files";
import { artifactName } from "@/lib/store/ingest/uploads";
import { orNotFound } from "@/lib/util/problem";

export async function downloadArtifact(
  sha256: string,
): Promise<{ name: string; bytes: number; content: AsyncIterable<Buffer> }> {
  const name = orNotFound(await artifactName(sha256), `artifact with the hash ${sha256}`);
  const file = await openArtifact(sha256);
  return { name, bytes: file.index.bytes, content: file.blocksFrom(0) };
}

export function searchArtifact(sha256: string, query: SearchQuery): Promise<SearchResult> {
  return inWorker("searchLog", { sha256, ...query });
}

export function tryPattern(input: { sha256: string; pattern: string }): Promise<PatternPreview> {
  return inWorker("previewPattern", input);
}
