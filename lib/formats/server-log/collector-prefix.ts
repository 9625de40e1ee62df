/** Whatever collects a log may put anything before each line: `stdout F `, `May 13 21:00:00 node vllm[7]: `, `[decode] `. */

const SERVER_OPENINGS = [
  String.raw`\([A-Za-z][\w :=]{0,60}pid=\d+`,
  String.raw`(?:DEBUG|INFO|WARNING|ERROR|CRITICAL) \d\d-\d\d \d\d:`,
  String.raw`\[\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[\]., ]`,
  String.raw`\[\d\d/\d\d/\d{4}-\d\d:`,
  String.raw`\d{4}-\d\d-\d\dT[\d:.]+Z +(?:DEBUG|INFO|WARN|ERROR) `,
  "INFO: {4}",
  String.raw` {2}File "[^"]+", line \d`,
];
/** Quotes and escapes belong to a line that only repeats a server's. */
const PREFIX = new RegExp(String.raw`^(?:[^\s\\'"|+][^\\'"]{0,160}?[ \t])??(?=${SERVER_OPENINGS.join("|")})`);
/** Two processes can write into one line, and then the first one's words are no prefix. */
const ALARMING = /error|exception|failed|fatal|\bfault\b|killed|abort|signal|memory/i;
const MONTH = /\b(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec) +(?=\\d)/;
const MOST_KEPT = 8;

/** The text before what a server opens its lines with. Null where the line has no such opening. */
export function collectorPrefixOf(text: string): string | null {
  const prefix = PREFIX.exec(text)?.[0];
  return prefix === undefined || ALARMING.test(prefix) ? null : prefix;
}

/** The prefixes that a log was seen to have. The last line of a traceback shows nothing of where its own ends. */
export class CollectorPrefixes {
  private readonly shapes = new Map<string, RegExp>();

  learn(prefix: string): void {
    const shape = prefix
      .replace(/[$()*+.?[\]^{|}]/g, "\\$&")
      .replace(/\d+/g, "\\d+")
      .replace(MONTH, "\\w{3} +");
    if (this.shapes.has(shape)) return;
    if (this.shapes.size >= MOST_KEPT) this.shapes.delete(this.shapes.keys().next().value ?? "");
    this.shapes.set(shape, new RegExp(`^${shape}`));
  }

  find(text: string): string | null {
    for (const shape of this.shapes.values()) {
      const prefix = shape.exec(text)?.[0];
      if (prefix) return prefix;
    }
    return null;
  }
}
