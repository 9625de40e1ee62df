import type { Scanner, Trigger } from "@/lib/formats/format";
import { countLineFeeds } from "@/lib/util/encoding";
import { wordTrigger } from "./word-trigger";

const LONGEST_LINE = 8192;
const LOOK_BACK = 32 << 10;

function find(trigger: Trigger, text: string, from: number): number {
  if (typeof trigger === "string") return text.indexOf(trigger, from);
  if (typeof trigger === "function") return trigger(text, from);
  trigger.lastIndex = from;
  return trigger.exec(text)?.index ?? -1;
}

/** A line of megabytes is read as its start and the text around each trigger, so no pattern meets all of it. */
function excerpts(text: string, triggers: Trigger[]): string[] {
  if (text.length <= LONGEST_LINE) return [text];
  const parts = [text.slice(0, LONGEST_LINE)];
  for (const trigger of triggers) {
    let at = find(trigger, text, LONGEST_LINE - 200);
    for (let found = 0; at >= 0 && found < 50; found++) {
      parts.push(text.slice(Math.max(0, at - 150), at + 1000));
      at = find(trigger, text, at + 800);
    }
  }
  return parts;
}

/** The nearest of the triggers at or after a position. `upcoming` remembers where each is, so none searches twice. */
function nextTrigger(triggers: Trigger[], upcoming: number[], text: string, position: number): number {
  let next = text.length;
  for (let index = 0; index < triggers.length; index++) {
    let at = upcoming[index] as number;
    if (at < position) at = find(triggers[index] as Trigger, text, position);
    if (at < 0) at = text.length;
    upcoming[index] = at;
    if (at < next) next = at;
  }
  return next;
}

interface Chunk {
  text: string;
  firstLine: number;
  /** The chunk before this one. */
  previous: string;
  hasReturns: boolean;
  /** False when it is known to hold none of the triggers that are words. */
  hasWords: boolean;
}

function scanChunk(scanner: Scanner, { text, firstLine, previous, hasReturns, hasWords }: Chunk): void {
  const upcoming = scanner.triggers.map((trigger) => (typeof trigger === "string" && !hasWords ? text.length : -1));
  let position = 0;
  let number = firstLine;
  while (position < text.length) {
    const busy = scanner.busy();
    const read = busy ? scanner.readAhead?.(text, position, number) : null;
    if (read) {
      position = read.end;
      number += read.lines;
      continue;
    }
    const next = busy ? position : nextTrigger(scanner.triggers, upcoming, text, position);
    if (next >= text.length) break;
    let feed = text.indexOf("\n", position);
    for (; feed >= 0 && feed < next; feed = text.indexOf("\n", position)) {
      position = feed + 1;
      number++;
    }
    const start = position;
    const end = feed < 0 ? text.length : feed;
    const whole = text.slice(start, text[end - 1] === "\r" ? end - 1 : end);
    const above = (): string =>
      start >= LOOK_BACK
        ? text.slice(start - LOOK_BACK, start)
        : previous.slice(start - LOOK_BACK) + text.slice(0, start);
    if (whole.length <= LONGEST_LINE && !(hasReturns && whole.includes("\r")))
      scanner.line({ text: whole, number, above });
    // A progress bar puts many updates on one line, and another writer's record can follow the last of them.
    else
      for (const part of whole.split("\r"))
        for (const [index, excerpt] of excerpts(part, scanner.triggers).entries())
          scanner.line({
            text: excerpt,
            number,
            above,
            whole: excerpt === part ? undefined : part,
            opens: index === 0,
          });
    position = end + 1;
    number++;
  }
  scanner.afterChunk?.(text);
}

/** Runs every scanner over consecutive pieces of a text, in one pass. */
export function chunkScanner(scanners: Scanner[], firstLine: number): { add(text: string): void; lines(): number } {
  const words = scanners.flatMap(({ triggers }) => triggers.filter((trigger) => typeof trigger === "string"));
  let anyWord: ReturnType<typeof wordTrigger> | undefined;
  let [feeds, previous] = [0, ""];
  return {
    add(text) {
      // Most of a large log has no scanner's word, and one search for them all shows that.
      if (previous && words.length > 0) anyWord ??= wordTrigger(words);
      const hasWords = !anyWord || anyWord(text, 0) >= 0;
      const chunk = { text, firstLine: firstLine + feeds, previous, hasReturns: text.includes("\r"), hasWords };
      for (const scanner of scanners) scanChunk(scanner, chunk);
      feeds += countLineFeeds(text);
      previous = text;
    },
    lines: () => feeds + Number(previous !== "" && !previous.endsWith("\n")),
  };
}

/** Resolves to the number of lines. */
export async function scanChunks(
  scanners: Scanner[],
  chunks: AsyncIterable<string> | Iterable<string>,
  firstLine: number,
): Promise<number> {
  const scan = chunkScanner(scanners, firstLine);
  for await (const text of chunks) scan.add(text);
  return scan.lines();
}
