import { sumBy } from "es-toolkit";
import type { Lines } from "@/lib/domain/logs/viewer";
import { levelOfLine } from "@/lib/formats/server-log/line-level";
import type { BlockFile } from "@/lib/store/artifacts/block-file";
import { openArtifact } from "@/lib/store/artifacts/files";
import { createDecoder, stripTerminalCodes } from "@/lib/util/encoding";
import { clip } from "@/lib/util/text";

const LONGEST_SHOWN = 4000;

function totalLines({ index }: BlockFile): number {
  return sumBy(index.blocks, ([, feeds]) => feeds) + Number(index.bytes > 0 && !index.endsInLineFeed);
}

/** The block in which a line begins, and the number of the line that this block opens in. */
export function blockOfLine({ index }: BlockFile, line: number): { block: number; firstLine: number } {
  let [block, firstLine] = [0, 1];
  for (const [, feeds] of index.blocks) {
    if (firstLine + feeds >= line) break;
    [block, firstLine] = [block + 1, firstLine + feeds];
  }
  return { block, firstLine };
}

/** As a terminal would leave it: a progress bar shows only its last state. */
export function asShown(line: string): string {
  const parts = stripTerminalCodes(line.slice(0, 1 << 18))
    .split("\r")
    .filter(Boolean);
  const kept = parts.filter((part, index) => index === parts.length - 1 || !/\d%\|/.test(part));
  return clip(
    kept
      .join(" ")
      .replace(/^\ufeff/, "")
      .replaceAll("\0", ""),
    LONGEST_SHOWN,
  );
}

/** Reads only the blocks that hold these lines, however large the file. */
export async function readLines(sha256: string, { from, count }: { from: number; count: number }): Promise<Lines> {
  const file = await openArtifact(sha256);
  const total = totalLines(file);
  const wanted = Math.max(0, Math.min(count, total - from + 1));
  const decode = createDecoder(file.index.encoding);
  const { block: first, firstLine } = blockOfLine(file, from);
  const lines: string[] = [];
  let [number, carried] = [firstLine, ""];
  for (let block = first; block < file.index.blocks.length && lines.length < wanted; block++) {
    // The middle of one enormous line is not shown, so it is not read.
    if (file.index.blocks[block]?.[1] === 0 && carried.length > LONGEST_SHOWN) continue;
    const pieces = (carried + decode(await file.block(block))).split("\n");
    carried = pieces.pop() ?? "";
    for (const piece of pieces) if (number++ >= from && lines.length < wanted) lines.push(piece);
  }
  if (lines.length < wanted) lines.push(carried);
  return { from, total, lines: lines.map(asShown).map((text) => ({ text, level: levelOfLine(text) })) };
}
