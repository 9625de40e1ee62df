/** Markdown in which users' text stays text, and which fits a comment. */
import { sumBy } from "es-toolkit";
import { plural } from "@/lib/util/display";
import { printable } from "@/lib/util/printable";
import { clip } from "@/lib/util/text";

/** GitHub refuses a comment of over 65,536 characters, and GitLab one of over 1,000,000. */
const LONGEST_REPORT = 60_000;

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
/**
 * A forge finds mentions, issues, milestones, addresses and emoji in the rendered text, where an escape is no help.
 * A zero-width space after these breaks them.
 */
const OPENS_REFERENCE = /[@#]|[&%](?=[\p{L}\d"])|:(?=\/\/|[\w+-]+:)|\bwww(?=\.)|\bG[HL](?=-\d)/giu;

/** No markup, no HTML, and no mention or link from a name or a log line. */
export function escaped(text: string): string {
  return clip(printable(text), 600)
    .replace(OPENS_REFERENCE, "$&\u200b")
    .replace(/[\\`*[\]|~$!]|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, "\\$&")
    .replace(/[&<>\u200b]/g, (character) => ENTITIES[character] ?? "&#8203;");
}

export function link(text: string, url: string | null): string {
  const encoded = (character: string): string => `%${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return url ? `[${escaped(text)}](${url.replace(/[()<>|\\`\s]/g, encoded)})` : escaped(text);
}

/** Lines that matter less as they go on, so that the last may be left out. */
export interface Listed {
  opening: string[];
  lines: string[];
  /** What one line is. */
  noun: string;
}

const row = (cells: string[]): string => `| ${cells.join(" | ")} |`;

export function table(headers: string[], numericFrom: number, rows: string[][]): Listed {
  const rule = headers.map((_header, at) => (at < numericFrom ? "---" : "---:"));
  return { opening: [row(headers), row(rule)], lines: rows.map(row), noun: "row" };
}

export function bullets(items: string[], noun: string, title?: string): Listed {
  return { opening: title ? [title, ""] : [], lines: items.map((item) => `- ${item}`), noun };
}

const lengthOf = (lines: string[]): number => sumBy(lines, ({ length }) => length + 1);

function fitted({ opening, lines, noun }: Listed, room: number): string[] {
  let length = lengthOf(opening);
  const shown = lines.filter((line) => {
    length += line.length + 1;
    return length <= room;
  });
  const left = lines.length - shown.length;
  return [...opening, ...shown, ...(left > 0 ? ["", `The board has ${plural(left, `more ${noun}`)}.`] : [])];
}

/** Paragraphs and lists, a blank line apart. The lists share the room equally, and a short one leaves its rest. */
export function document(blocks: (string | Listed)[]): string[] {
  const lists = blocks.filter((block) => typeof block !== "string").filter(({ lines }) => lines.length > 0);
  let room = LONGEST_REPORT - lengthOf(blocks.filter((block) => typeof block === "string"));
  const shown = new Map<Listed, string[]>();
  for (const [at, list] of lists.toSorted((a, b) => lengthOf(a.lines) - lengthOf(b.lines)).entries()) {
    const lines = fitted(list, room / (lists.length - at));
    shown.set(list, lines);
    room -= lengthOf(lines);
  }
  return blocks
    .map((block) => (typeof block === "string" ? [block] : (shown.get(block) ?? [])))
    .filter((lines) => lines.length > 0)
    .flatMap((lines, at) => (at > 0 ? ["", ...lines] : lines));
}
