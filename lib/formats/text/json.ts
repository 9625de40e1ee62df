import { checkLimit, describeLimit, limitOf } from "@/lib/domain/api/limits";
import { DamagedFile } from "@/lib/formats/format";
import { countLineFeeds } from "@/lib/util/encoding";
import { messageOf } from "@/lib/util/problem";
import { isRecord } from "@/lib/util/text";
import { printedNumber } from "./numbers";

export function looksLikeJson(head: string): boolean {
  return /^\s*(?:\{\s*"|\[\s*\{)/.test(head);
}

export function hasKeys(head: string, ...keys: string[]): boolean {
  return looksLikeJson(head) && keys.every((key) => new RegExp(`"(?:${key})"\\s*:`).test(head));
}

function endOfString(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text[at - 1 - slashes] === "\\") slashes++;
    if (slashes % 2 === 0) return at;
  }
  return text.length;
}

/** Heap taken, with room to spare. JSON.parse cannot be stopped, so running out inside it can end the whole server. */
const HEAP_BYTES = { character: 2, string: 32, container: 96 };
const LONG_LINE = 1 << 20;

/** Splits appended documents, and turns Python's bare NaN and Infinity into null. */
function splitDocuments(text: string): { json: string; offset: number }[] {
  const documents: { json: string; offset: number }[] = [];
  const token = /["{}[\]]|-?Infinity|NaN/g;
  const deepest = limitOf("documentDepth");
  let [depth, offset, copied, json] = [0, 0, 0, ""];
  let heap = text.length * HEAP_BYTES.character;
  for (let found = token.exec(text); found; found = token.exec(text)) {
    const [word] = found;
    heap += word === '"' ? HEAP_BYTES.string : HEAP_BYTES.container / 2;
    if (word === '"') token.lastIndex = endOfString(text, found.index) + 1;
    else if (word.length > 1) {
      json += `${text.slice(copied, found.index)}null`;
      copied = token.lastIndex;
    } else if (word === "{" || word === "[") {
      if (++depth > deepest) throw new DamagedFile(`it is past ${describeLimit("documentDepth")}`);
    } else if (--depth === 0) {
      documents.push({ json: json + text.slice(copied, token.lastIndex), offset });
      [json, copied, offset] = ["", token.lastIndex, token.lastIndex];
    }
  }
  checkLimit("readerBytes", heap);
  // A DOS end-of-file mark or zero padding is not content.
  const rest = (json + text.slice(copied)).replaceAll("\x1a", "").replaceAll("\0", "");
  if (rest.trim()) documents.push({ json: rest, offset });
  return documents;
}

/** Strings come first, so that the `//` of an address is passed over. */
const DECORATION = /"(?:[^"\\\n]|\\.){0,100000}"|^[ \t]*```.*|\/\/.*|\/\*[\s\S]{0,10000}?\*\/|(?<=^|[\s,])#.*/gm;

/** What a chat, a README or an editor adds to JSON, and JSON does not allow. */
export function notJson(text: string): { what: string; line: number } | null {
  for (const { 0: found, index } of text.matchAll(DECORATION))
    if (!found.startsWith('"'))
      return {
        what: /^\s*`/.test(found) ? "a code fence (```)" : "a comment",
        line: 1 + countLineFeeds(text, 0, index),
      };
  return null;
}

export function withoutDecoration(text: string): string {
  return text.replace(DECORATION, (found) => (found.startsWith('"') ? found : ""));
}

/** Set only where that is all that is wrong: the cut end of a string can hold any sign. */
export function decorationDamage(text: string): string | undefined {
  const found = text.length < LONG_LINE * 16 ? notJson(text) : null;
  if (!found || parseStrictly(withoutDecoration(text)).damage) return undefined;
  return `it has ${found.what} at line ${found.line}, which JSON does not allow; remove it`;
}

/** Every document in the text. `damage` tells of the first that could not be read, and the rest are still returned. */
export function parseDocuments(text: string): { values: unknown[]; damage?: string } {
  const { values, damage } = parseStrictly(text);
  return { values, damage: damage && (decorationDamage(text) ?? damage) };
}

function parseStrictly(text: string): { values: unknown[]; damage?: string } {
  const values: unknown[] = [];
  let damage: string | undefined;
  for (const { json, offset } of splitDocuments(text)) {
    try {
      values.push(JSON.parse(json));
    } catch (error) {
      const position = Number(
        /position (\d+)/.exec(messageOf(error))?.[1] ??
          (/end of JSON/.test(messageOf(error)) ? json.length : Number.NaN),
      );
      const line =
        1 +
        countLineFeeds(text, 0, offset) +
        countLineFeeds(json, 0, position || json.length - json.trimStart().length);
      damage ??=
        position >= json.trimEnd().length
          ? `its JSON is cut short at line ${line}`
          : `its JSON is not valid ${position ? "at" : "from"} line ${line}`;
    }
  }
  return { values, damage };
}

export function parseObject(text: string): Record<string, unknown> {
  const { values, damage } = parseDocuments(text);
  if (damage) throw new DamagedFile(damage);
  if (values.length !== 1 || !isRecord(values[0])) throw new DamagedFile("it is not one JSON object");
  return values[0];
}

/** As `parseObject`, but null for lines or a list of objects, which are some other tool's that shares a few keys. */
export function parseIfObject(text: string): Record<string, unknown> | null {
  const { values, damage } = parseDocuments(text);
  if (damage && values.length === 0) throw new DamagedFile(damage);
  return values.length === 1 && isRecord(values[0]) ? values[0] : null;
}

/** One line of a JSONL file, or undefined when it is not JSON. */
export function parseLine(line: string): unknown {
  // For its limits.
  if (line.length > LONG_LINE) splitDocuments(line);
  try {
    return JSON.parse(line);
  } catch {
    if (!/NaN|Infinity/.test(line)) return undefined;
    const { values, damage } = parseDocuments(line);
    return damage ? undefined : values[0];
  }
}

/** The value at a dotted path, or undefined. */
export function valueAt(source: unknown, path: string): unknown {
  return path
    .split(".")
    .reduce<unknown>(
      (inside, key) => (typeof inside === "object" && inside !== null ? Reflect.get(inside, key) : undefined),
      source,
    );
}

/** A number in quotes counts: vLLM's `--metadata` writes them so. */
export function asNumber(value: unknown): number | undefined {
  if (typeof value === "string") return value.includes(",") ? undefined : printedNumber(value);
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

export function asText(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() ? value.trim() : undefined;
}

/** The first of the paths that holds a number. */
export function numberAt(source: unknown, ...paths: string[]): number | undefined {
  return paths.map((path) => asNumber(valueAt(source, path))).find((value) => value !== undefined);
}

export function textAt(source: unknown, ...paths: string[]): string | undefined {
  return paths.map((path) => asText(valueAt(source, path))).find(Boolean);
}

export function entriesAt(source: unknown, path: string): [string, unknown][] {
  const value = valueAt(source, path);
  return isRecord(value) ? Object.entries(value) : [];
}

export function listAt(source: unknown, path: string): unknown[] {
  const value = valueAt(source, path);
  return Array.isArray(value) ? value : [];
}
