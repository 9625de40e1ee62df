import { stripTerminalCodes } from "@/lib/util/encoding";
import { sha256 } from "@/lib/util/ids";
import { unescaped } from "./escapes";
import { findSecrets } from "./find";
import type { Span } from "./rule";

export const MASK = "<redacted>";

/**
 * The mask in a test's id or a file's name. Two that differ only in a secret must stay two, or the one that passed
 * would hide the one that failed. It is the same in a field, a console and XML, so that they still name one test.
 */
function distinctMask(secret: string): string {
  return `redacted_${sha256(`masked ${unescaped(stripTerminalCodes(secret))}`).slice(0, 8)}`;
}

const LONGEST_ID = 1000;
/** A pytest id's open brackets, the name of a JUnit test, or the `test` of a run.json or run.yaml. */
const OPEN_TEST_ID =
  /(?:::|test)\w{0,200}\[(?:(?!\][\s"']).)*$|<testcase\s[^<]*name=(?:"[^"]*|'[^']*)$|"test"\s*:\s*"[^"]*$|(?:^|\n)test: .*$/;

function isInTestId(text: string, at: number): boolean {
  return OPEN_TEST_ID.test(stripTerminalCodes(text.slice(Math.max(0, at - LONGEST_ID), at)));
}

function replaced(text: string, spans: Span[], maskOf: (span: Span) => string, from = 0, to = text.length): string {
  let [result, at] = ["", from];
  for (const span of spans) {
    result += text.slice(at, span[0]) + maskOf(span);
    at = span[1];
  }
  return result + text.slice(at, to);
}

export function replaceSpans(text: string, spans: Span[], mask: string, from = 0, to = text.length): string {
  return replaced(
    text,
    spans,
    (span) => (isInTestId(text, span[0]) ? distinctMask(text.slice(...span)) : mask),
    from,
    to,
  );
}

/** The spans in a text, where `before` and `after` are what it would stand between. */
function spansBetween(before: string, text: string, after = ""): Span[] {
  return findSecrets(before + text + after)
    .filter(([, to]) => to > before.length)
    .map(([from, to]) => [Math.max(0, from - before.length), to - before.length]);
}

/** A test's id, or any other name that tells things apart, with secrets masked. Masking it again changes nothing. */
export function maskName(name: string, before = ""): string {
  return replaced(name, spansBetween(before, name), (span) => distinctMask(name.slice(...span)));
}

/** What a file is read as may hang on its ending, so that is never taken for the end of a secret. */
const ENDING =
  /(?:\.(?:log|out|err|txt|jsonl?|ndjson|csv|xml|ya?ml|prom|html|png|tar|zip|t?gz|t?zstd?|t?xz|t?bz2?|7z|\d)){1,3}$/i;

/** A path with secrets masked. Each folder is masked by itself, so that its files stay together. */
export function maskPath(path: string): string {
  return path
    .split("/")
    .map((part, index, parts) => {
      const stem = part.replace(ENDING, "");
      // A folder that was named after a URL has lost one of its slashes.
      const scheme = parts[index - 1]?.endsWith(":") ? `${parts[index - 1]}//` : "";
      return maskName(stem, scheme) + part.slice(stem.length);
    })
    .join("/");
}

/** A field's value with secrets masked. Its name counts: `env.HF_TOKEN` is a secret whatever it holds. */
export function maskValue(name: string, value: string): string {
  return name === "test" ? maskName(value) : replaceSpans(value, spansBetween(`"${name}":"`, value, '"'), MASK);
}
