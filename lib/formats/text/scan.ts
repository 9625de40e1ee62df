import { countLineFeeds } from "@/lib/domain/encoding";
import type { Cue, Scanner } from "@/lib/formats/format";

const LONGEST_LINE = 8192;
const LOOK_BACK = 32 << 10;

function find(cue: Cue, text: string, from: number): number {
  if (typeof cue === "function") return cue(text, from);
  cue.lastIndex = from;
  return cue.exec(text)?.index ?? -1;
}

/** A line of megabytes is read as its start and the text around each cue, so no pattern meets all of it. */
function excerpts(text: string, cues: Cue[]): string[] {
  if (text.length <= LONGEST_LINE) return [text];
  const parts = [text.slice(0, LONGEST_LINE)];
  for (const cue of cues) {
    let at = find(cue, text, LONGEST_LINE - 200);
    for (let found = 0; at >= 0 && found < 50; found++) {
      parts.push(text.slice(Math.max(0, at - 150), at + 1000));
      at = find(cue, text, at + 800);
    }
  }
  return parts;
}

/** The nearest of the cues at or after a position. `upcoming` remembers where each is, so none searches twice. */
function nextCue(cues: Cue[], upcoming: number[], text: string, position: number): number {
  let next = text.length;
  for (let index = 0; index < cues.length; index++) {
    let at = upcoming[index] as number;
    if (at < position) at = find(cues[index] as Cue, text, position);
    if (at < 0) at = text.length;
    upcoming[index] = at;
    if (at < next) next = at;
  }
  return next;
}

function scanChunk(scanner: Scanner, text: string, firstLine: number): void {
  const upcoming = scanner.cues.map(() => -1);
  const hasReturns = text.includes("\r");
  let position = 0;
  let number = firstLine;
  while (position < text.length) {
    const next = scanner.busy() ? position : nextCue(scanner.cues, upcoming, text, position);
    if (next >= text.length) break;
    let feed = text.indexOf("\n", position);
    for (; feed >= 0 && feed < next; feed = text.indexOf("\n", position)) {
      position = feed + 1;
      number++;
    }
    const start = position;
    const end = feed < 0 ? text.length : feed;
    const whole = text.slice(start, text[end - 1] === "\r" ? end - 1 : end);
    const above = (): string => text.slice(Math.max(0, start - LOOK_BACK), start);
    if (whole.length <= LONGEST_LINE && !(hasReturns && whole.includes("\r")))
      scanner.line({ text: whole, number, above });
    // A progress bar puts many updates on one line, and another writer's record can follow the last of them.
    else
      for (const part of whole.split("\r"))
        for (const excerpt of excerpts(part, scanner.cues)) scanner.line({ text: excerpt, number, above });
    position = end + 1;
    number++;
  }
  scanner.afterChunk?.(text);
}

/** Runs every scanner over the text in one pass. Resolves to the number of lines. */
export async function scanChunks(
  scanners: Scanner[],
  chunks: AsyncIterable<string> | Iterable<string>,
  firstLine: number,
): Promise<number> {
  let [feeds, unterminated] = [0, false];
  for await (const chunk of chunks) {
    for (const scanner of scanners) scanChunk(scanner, chunk, firstLine + feeds);
    feeds += countLineFeeds(chunk);
    unterminated = chunk !== "" && !chunk.endsWith("\n");
  }
  return feeds + Number(unterminated);
}
