import { RE2JS } from "re2js";
import type { LogPattern } from "@/lib/domain/ingest/evidence";
import type { Trigger } from "@/lib/formats/format";
import { messageOf, Problem } from "@/lib/util/problem";

/** RE2 runs in time linear in the text, so no pattern can hang a scan. */
export function compilePattern(pattern: string): RE2JS {
  let compiled: RE2JS;
  try {
    compiled = RE2JS.compile(pattern, RE2JS.MULTILINE);
  } catch (error) {
    throw new Problem(
      422,
      `pattern is not valid RE2 syntax, which has no look-around or back-references: ${messageOf(error)}`,
    );
  }
  if (compiled.programSize() > 500)
    throw new Problem(422, "pattern is too large once its repeats are counted out. Use smaller counts in {n,m}.");
  if (compiled.test(""))
    throw new Problem(422, "pattern matches an empty line, so it would match every line. Make it more specific.");
  return compiled;
}

export interface TeamPatterns {
  triggers: Trigger[];
  isFatal(line: string): boolean;
  isIgnored(line: string): boolean;
}

/** Finds the next matching line. Whole pieces are ruled out first, which is far quicker than a search for a place. */
export function triggerOf(pattern: RE2JS): Trigger {
  let checked: { text: string; matches: boolean } | null = null;
  return (text, from) => {
    if (checked?.text !== text) checked = { text, matches: text.includes("\r") || pattern.test(text) };
    for (let start = from; checked.matches && start < text.length; ) {
      const feed = text.indexOf("\n", start);
      const end = feed < 0 ? text.length : feed;
      if (pattern.test(text.slice(start, text[end - 1] === "\r" ? end - 1 : end))) return start;
      start = end + 1;
    }
    return -1;
  };
}

export function compileTeamPatterns(patterns: LogPattern[]): TeamPatterns {
  const compiled = (action: LogPattern["action"]): RE2JS[] =>
    patterns.filter((each) => each.action === action).map(({ pattern }) => compilePattern(pattern));
  const [fatal, ignored] = [compiled("fatal"), compiled("ignore")];
  return {
    triggers: fatal.map(triggerOf),
    isFatal: (line) => fatal.some((pattern) => pattern.test(line)),
    isIgnored: (line) => ignored.some((pattern) => pattern.test(line)),
  };
}
