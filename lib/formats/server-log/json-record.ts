const STRING = String.raw`"((?:[^"\\]|\\.)*)`;
/** The message may have no closing quote, since only the start of a very long line is read whole. */
const RECORD = new RegExp(String.raw`^\{"time":"([^"]+)","level":"(\w+)".*?"message":${STRING}`);
const REASON = new RegExp(`,"(error(?:_detail)?)":${STRING}`);

const unescaped = (text: string): string => text.replace(/\\(["\\n])/g, (_, mark) => (mark === "n" ? "\n" : mark));

/** Dynamo can write each record as JSON. Gives the lines that it would otherwise have written, or null for other text. */
export function recordAsText(raw: string): string[] | null {
  const record = raw[0] === "{" ? RECORD.exec(raw) : null;
  if (!record) return null;
  const [, time, level, message = ""] = record;
  const reason = level === "INFO" ? null : REASON.exec(raw);
  return unescaped(`${time} ${level} ${message}${reason ? ` ${reason[1]}=${reason[2]}` : ""}`).split("\n");
}
