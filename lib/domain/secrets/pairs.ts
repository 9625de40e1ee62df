/** A name and its value as two fields of one record: a Kubernetes variable in any notation, or an XML property. */
import { endOf, type Span, stickyAt } from "./rule";
import { assignedAt, secretIn } from "./values";

const SIGN = String.raw`[ \t]{0,20}[:=][ \t]{0,200}`;
const SCALAR = String.raw`(?:"(?:[^"\\\n]|\\.){0,4096}"|'[^'\n]{0,4096}'|[^\s,{}<>"']{1,4096})`;
/** In a CI log, each line of a manifest may begin with a time or a tag. */
const GAP = String.raw`(?: #[^\n"]{0,200}(?=\n))?[\s,]{1,200}(?:(?:\[[^\]\n]{1,80}\]|\d[\d:.TZ-]{7,40})\s{1,200}){0,2}`;
const OTHER_FIELD = String.raw`["']?(?!(?:name|key|value)\b)[a-z][\w.-]{0,40}["']?${SIGN}${SCALAR}`;
const NAME_LABEL = String.raw`["']?\b(?:name|key)["']?${SIGN}["']?`;
const RECORD_START = String.raw`(?:[{(]\s{0,200}|- {1,20}|<[\w:.-]{1,80}\s{1,200})`;

const IS_NAME = new RegExp(`(?<=${NAME_LABEL}|<(?:name|key)>)`, "iy");
const VALUE_AFTER = new RegExp(`["']?${GAP}(?:${OTHER_FIELD}${GAP}){0,3}(["']?)value\\1${SIGN}`, "iy");
const VALUE_BEFORE = new RegExp(
  `(?<=${RECORD_START}(?:${OTHER_FIELD}${GAP}){0,3}\\1value(["']?)${SIGN}(${SCALAR}${GAP}(?:${OTHER_FIELD}${GAP}){0,3}${NAME_LABEL}))`,
  "iy",
);
const CONTENT_AFTER = /(?<=<[^<>]{1,400})["'][^<>]{0,200}(?<!\/)>|<\/(?:name|key)>\s{0,200}<(?:value|string)>/iy;
const CDATA = /(\s{0,200}<!\[CDATA\[)((?:(?!\]\]>).){0,500})\]\]>/y;
const CONTENT = /(\s{0,200})([^\s<](?:[^<\r\n]{0,4096}[^\s<])?)\s{0,200}<\//y;

/** The text of the XML element whose opening tag ends at a position. */
export function elementText(text: string, at: number): Span[] {
  const [, opening = "", content = ""] = stickyAt(CDATA, text, at) ?? stickyAt(CONTENT, text, at) ?? [];
  return secretIn(text, at + opening.length, at + opening.length + content.length);
}

/** The value that belongs to the name at this span, if that is the `name` of a record. */
export function pairedValue(text: string, [from, to]: Span): Span[] {
  if (!stickyAt(IS_NAME, text, from)) return [];
  // In a record whose name is in quotes, the same quote can only open the value.
  const valueFrom = (at: number, keyQuote?: string): Span[] =>
    assignedAt(text, at, keyQuote || (text[at] === '"' && text[to] === '"' ? '"' : ""));
  const after = stickyAt(VALUE_AFTER, text, to);
  if (after) return valueFrom(endOf(after), after[1]);
  const before = stickyAt(VALUE_BEFORE, text, from);
  if (before) return valueFrom(from - (before[2] ?? "").length, before[1]);
  const tag = stickyAt(CONTENT_AFTER, text, to);
  return tag ? elementText(text, endOf(tag)) : [];
}
