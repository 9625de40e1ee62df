const STAMP = String.raw`\[\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?Z?\] |\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z(?: \d\d[OE]\+?)? |\[\d\d:\d\d:\d\d\] |\d\d:\d\d:\d\d {1,2}`;
const LAUNCHER = String.raw` {0,4}\d{1,5}:(?: |$)|\[\d+,\d+\]<std(?:out|err)>:|\[rank\d+\]: ?`;

/** What Jenkins, GitHub, GitLab, srun, mpirun and torch put before a line. */
const PREFIX = new RegExp(`^(?:${STAMP})?(?:${LAUNCHER})?`);
const PREFIX_OF_EVERY_LINE = new RegExp(PREFIX.source, "gm");

export function withoutPrefix(line: string): string {
  return line.replace(PREFIX, "");
}

/** Whether a document was copied out of a CI console, with a prefix before each line. */
export function everyLineIsPrefixed(head: string): boolean {
  const lines = head.slice(0, 4096).split("\n", 4).slice(0, 3).filter(Boolean);
  return lines.length > 0 && lines.every((line) => withoutPrefix(line) !== line);
}

export function withoutPrefixes(text: string): string {
  return text.replace(PREFIX_OF_EVERY_LINE, "");
}
