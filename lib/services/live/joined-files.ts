import fs from "node:fs/promises";
import path from "node:path";
import type { LiveFile } from "@/lib/domain/live/updates";
import type { ReceivedPart } from "@/lib/services/ingest/stage";
import { piecesInOrder } from "@/lib/store/live/pieces";

/** Writes a live run's files into a staging folder, as the parts of a post. Pieces of gzip in a row are one gzip. */
export async function joinedFiles(id: string, files: LiveFile[], folder: string): Promise<ReceivedPart[]> {
  const [byId, parts] = [
    new Map(files.map((file) => [file.id, file])),
    new Map<string, ReceivedPart & { file: string }>(),
  ];
  for await (const piece of piecesInOrder(id)) {
    const { name, original } = byId.get(piece.file) ?? {};
    if (name === undefined) continue;
    const file = path.join(folder, `live-${parts.size}`);
    const part = parts.get(name) ?? { name: `${name}.gz`, file, bytes: 0, original };
    await fs.appendFile(part.file, piece.data);
    parts.set(name, { ...part, bytes: part.bytes + piece.data.length });
  }
  return [...parts.values()];
}
