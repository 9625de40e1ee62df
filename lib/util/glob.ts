import { RE2JS } from "re2js";

const WILDCARDS = new Map([
  ["**/", "(?:.*/)?"],
  ["**", ".*"],
  ["*", "[^/]*"],
  ["?", "[^/]"],
]);
const PARTS = /\*\*\/|\*\*|[*?]|\[!?[\w-]+\]|\{[^{}]*\}|./gs;

function translate(glob: string): string {
  return glob.replace(PARTS, (part) => {
    if (part.length > 1 && part.startsWith("{")) return `(?:${part.slice(1, -1).split(",").map(translate).join("|")})`;
    return WILDCARDS.get(part) ?? (part.length > 1 ? part.replace("!", "^") : RE2JS.quote(part));
  });
}

/** Matches a whole path, or its end from any folder on. Through RE2, because glob libraries can backtrack for hours. */
export function matchesGlob(path: string, glob: string): boolean {
  try {
    return RE2JS.matches(`(?:.*/)?${translate(glob.replace(/^\.\//, ""))}`, path);
  } catch {
    return false;
  }
}
