import { classify } from "./classify";
import { parseLogLine } from "./log-line";
import { isHarmless } from "./patterns";
import { TRACEBACK_START } from "./traceback";

/** How the log viewer marks a line, going by that line alone. */
export function levelOfLine(text: string): "error" | "warning" | null {
  const { body, level } = parseLogLine(text.slice(0, 2000));
  if (level === "error" || level === "fatal" || (level === null && TRACEBACK_START.test(body))) return "error";
  if (!/^\s/.test(body) && !isHarmless(body) && classify(body, level, "unknown", false)?.fatal) return "error";
  return level === "warning" ? "warning" : null;
}

/** A traceback's frames are part of the error above them, so "next error" passes over them. */
export function startsError(text: string): boolean {
  return levelOfLine(text) === "error" && !/^\s|^$/.test(parseLogLine(text.slice(0, 2000)).body);
}
