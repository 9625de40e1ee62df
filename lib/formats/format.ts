import type { Evidence } from "@/lib/domain/ingest/evidence";

/** A file as text, whatever its encoding and terminal colours. */
export interface Source {
  path: string;
  bytes: number;
  /** The beginning, less any time stamp that CI put before every line. Formats are recognised from it. */
  head: string;
  /** Pieces that end at a line feed, unless one line is longer than a piece. */
  chunks(): AsyncIterable<string> | Iterable<string>;
  /** The whole text, like `head`. Throws past the document limit. */
  text(): Promise<string>;
  /** The bytes as they are, for a binary format. */
  raw(): AsyncIterable<Buffer> | Iterable<Buffer>;
}

/** Thrown for a file that is of a known format and cannot be read. The message completes "FILE: …". */
export class DamagedFile extends Error {}

interface ReadContext {
  /** Reads text embedded in a document, such as JUnit's captured output, as a log. */
  scan(text: string, firstLine: number): Promise<Evidence>;
}

/** A format that is the whole of its file. */
export interface DocumentFormat {
  name: string;
  detect(source: Source): boolean;
  /** The tool's own name for such a file. One that has this name and is not recognised is damaged. */
  usualName?: RegExp;
  /** Whether it is also offered files that are empty, or are not text. */
  binary?: true;
  /** Null when a closer look shows that the file is something else. */
  read(source: Source, context: ReadContext): Promise<Evidence | null>;
}

export interface Line {
  text: string;
  number: number;
  /** Some of the text above this line. */
  above(): string;
  /** Set where `text` is an excerpt of a very long line. */
  whole?: string;
  /** Whether the excerpt is the line's start. */
  opens?: boolean;
}

/**
 * A word of five characters or more, which is the quickest to find, a global pattern, or a function that gives the next
 * place of interest in a piece of text, or -1.
 */
export type Trigger = string | RegExp | ((text: string, from: number) => number);

/**
 * A format that is printed among other output. For speed it is shown only the lines that match a trigger, and then
 * every line for as long as it is busy.
 */
export interface Scanner {
  triggers: Trigger[];
  busy(): boolean;
  line(line: Line): void;
  /** While busy, it may read whole lines from a place at once. It gives how many, and the place after them. */
  readAhead?(text: string, from: number, number: number): { lines: number; end: number } | null;
  afterChunk?(text: string): void;
  /** Null when nothing was found. With no `format`, what was found does not say what kind of file this is. */
  finish(lines: number): (Evidence & { format?: string }) | null;
  /** The same for a file that still grows. It is needed only where `finish` would disturb further reading. */
  soFar?: Scanner["finish"];
}
