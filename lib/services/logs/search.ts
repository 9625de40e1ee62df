import type { PatternPreview, SearchQuery, SearchResult } from "@/lib/domain/logs/viewer";
import type { Line, Trigger } from "@/lib/formats/format";
import { ALARM_KEYWORDS } from "@/lib/formats/server-log/keywords";
import { startsError } from "@/lib/formats/server-log/line-level";
import { compilePattern, triggerOf } from "@/lib/formats/server-log/team-patterns";
import { scanChunks } from "@/lib/formats/text/scan";
import type { BlockFile } from "@/lib/store/artifacts/block-file";
import { openArtifact } from "@/lib/store/artifacts/files";
import { createDecoder, stripTerminalCodes } from "@/lib/util/encoding";
import { asShown, blockOfLine } from "./lines";

const SEARCH_MS = 3000;
const EDGE_BYTES = 16 << 10;
const MOST_SHOWN = 20;

/** A scan needs each block twice, and in a bucket each read is a request. */
async function openForScan(sha256: string): Promise<BlockFile> {
  const file = await openArtifact(sha256);
  const near = new Map<number, Promise<Buffer>>();
  function block(number: number): Promise<Buffer> {
    for (const held of near.keys()) if (Math.abs(held - number) > 1) near.delete(held);
    const read = near.get(number) ?? file.block(number);
    near.set(number, read);
    return read;
  }
  return { ...file, block };
}

/** Visits a block's lines that match a trigger. The start of the next is added, so that its last line is whole. */
async function scanBlock(
  file: BlockFile,
  block: number,
  firstLine: number,
  triggers: Trigger[],
  visit: (line: Line) => void,
): Promise<void> {
  const decode = createDecoder(file.index.encoding);
  const edge =
    block + 1 < file.index.blocks.length ? (await file.block(block + 1)).subarray(0, EDGE_BYTES) : Buffer.alloc(0);
  const text = decode(await file.block(block)) + (decode(edge).split("\n", 1)[0] ?? "");
  await scanChunks(
    [{ triggers, busy: () => false, line: visit, finish: () => null }],
    [stripTerminalCodes(text)],
    firstLine,
  );
}

/** The next line with the text, or the next error. A search that runs out of time says where to go on from. */
export async function searchLog({
  sha256,
  q,
  after,
  backward,
}: SearchQuery & { sha256: string }): Promise<SearchResult> {
  const file = await openForScan(sha256);
  const { blocks } = file.index;
  const triggers = q ? [new RegExp(q.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"), "gi")] : ALARM_KEYWORDS;
  const deadline = Date.now() + SEARCH_MS;
  let { block, firstLine } = blockOfLine(file, backward ? after : after + 1);
  if (backward && block === blocks.length) [block, firstLine] = [block - 1, firstLine - (blocks.at(-1)?.[1] ?? 0)];
  while (block >= 0 && block < blocks.length) {
    const hits: number[] = [];
    await scanBlock(file, block, firstLine, triggers, ({ text, number }) => {
      if ((backward ? number < after : number > after && hits.length === 0) && (q || startsError(text)))
        hits.push(number);
    });
    if (hits.length > 0) return { line: hits.at(-1) ?? null, resumeAfter: null };
    const reached = backward ? firstLine + 1 : firstLine + (blocks[block]?.[1] ?? 0) - 1;
    if (Date.now() > deadline && (backward ? reached < after : reached > after))
      return { line: null, resumeAfter: reached };
    firstLine += backward ? -(blocks[block - 1]?.[1] ?? 0) : (blocks[block]?.[1] ?? 0);
    block += backward ? -1 : 1;
  }
  return { line: null, resumeAfter: null };
}

/** What a team's pattern would match in a stored log. */
export async function previewPattern({
  sha256,
  pattern,
}: {
  sha256: string;
  pattern: string;
}): Promise<PatternPreview> {
  const [trigger, file] = [triggerOf(compilePattern(pattern)), await openForScan(sha256)];
  const preview: PatternPreview = { count: 0, complete: true, matches: [] };
  const deadline = Date.now() + SEARCH_MS;
  let [firstLine, lastHit] = [1, 0];
  for (const [block, [, feeds]] of file.index.blocks.entries()) {
    if (Date.now() > deadline) return { ...preview, complete: false };
    await scanBlock(file, block, firstLine, [trigger], ({ text, number }) => {
      if (number === lastHit) return;
      lastHit = number;
      if (preview.count++ < MOST_SHOWN) preview.matches.push({ line: number, text: asShown(text).slice(0, 400) });
    });
    firstLine += feeds;
  }
  return preview;
}
