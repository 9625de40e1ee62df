import type { ListEntry, Marker } from "@/lib/domain/release/plans";
import { testId } from "@/lib/domain/runs/fields";
import { testKey } from "@/lib/domain/runs/test-name";
import { maskName } from "@/lib/domain/secrets";
import { DamagedFile } from "@/lib/formats/format";
import { clip } from "@/lib/util/text";

const LONGEST_LINE = 4000;
const PLATFORM = /^full:([^/\s]{1,200})\//;
/** ISOLATION asks CI for a process of the test's own, which changes nothing here. */
const MARKER = /^[\s,]+(SKIP|XFAIL|UNSTABLE|TIMEOUT|ISOLATION)(?=$|[\s,(])/;

/** A test's parameters and quoted options may hold anything, a marker's name included. */
function endOfId(text: string): number {
  let [depth, quoted] = [0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '"' && depth === 0) quoted = !quoted;
    else if (character === "[" && !quoted) depth++;
    else if (character === "]" && depth > 0) depth--;
    else if (depth === 0 && !quoted && /\s/.test(character) && MARKER.test(text.slice(at))) return at;
  }
  return text.length;
}

/** The text in the parentheses that `text` opens with, and what follows them. A comment may have cut them short. */
function parenthesised(text: string): [inside: string | null, rest: string] {
  const open = /^\s*\(/.exec(text)?.[0].length;
  if (open === undefined) return [null, text];
  let depth = 1;
  for (let at = open; at < text.length; at++) {
    depth += Number(text[at] === "(") - Number(text[at] === ")");
    if (depth === 0) return [text.slice(open, at).trim() || null, text.slice(at + 1)];
  }
  return [text.slice(open).trim() || null, ""];
}

function markersOf(text: string): Pick<ListEntry, "marker" | "reason" | "timeoutMinutes"> {
  const read: ReturnType<typeof markersOf> = { marker: null, reason: null, timeoutMinutes: null };
  let rest = text;
  for (let found = MARKER.exec(rest); found; found = MARKER.exec(rest)) {
    const [inside, after] = parenthesised(rest.slice(found[0].length));
    rest = after;
    if (found[1] === "TIMEOUT") {
      read.timeoutMinutes = Number(/^\d{1,9}$/.exec(inside ?? "")?.[0]) || null;
      read.marker ??= "TIMEOUT";
    } else if (found[1] !== "ISOLATION") {
      read.marker = found[1] as Marker;
      read.reason = inside;
    }
  }
  // Some reasons are written without their parentheses.
  if (read.marker !== "TIMEOUT") read.reason ??= rest.trim() || null;
  return read;
}

/** `[full:PLATFORM/]TEST[ MARKER[ (REASON)]]`. Null for a blank line or a comment. */
export function readListLine(line: string, where: string): ListEntry | null {
  const text = (line.split("#", 1)[0] ?? "").trim();
  if (text === "") return null;
  const refuse = (why: string): DamagedFile => new DamagedFile(`${where} ${why}: ${clip(text, 80)}`);
  if (text.length > LONGEST_LINE) throw refuse("is too long to be a test");
  if (/^(?:%|<%)|\$\{/.test(text)) throw refuse("is a Mako template, so send the list as CI renders it");
  const platform = PLATFORM.exec(text);
  const body = text.slice(platform?.[0].length ?? 0).replace(/^full:/, "");
  const end = endOfId(body);
  const test = maskName(testKey(body.slice(0, end)));
  // Outside its parameters, an id has a space only before one of pytest's options.
  const isId = /^[\w./][^\s[{}<>"]*(?:$|\[|\s+-{1,2}\w)/.test(test) && !/^\w+:$/.test(test);
  if (!isId || !testId.safeParse(test).success) throw refuse("is not a test id");
  return { test, platform: platform?.[1] ?? null, ...markersOf(body.slice(end)), condition: null };
}
