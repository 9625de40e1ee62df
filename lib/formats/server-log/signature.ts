import { createHash } from "node:crypto";

/** Words around a cause that depend on who reported it, not on what went wrong. */
const WRAPPER =
  /^(?:.*?(?:Failed to initialize executor(?: on rank \d+)?|Encountered an error in forward function|Error in event loop|Fatal error detected[^:]*|what\(\)):\s*|(?:[\w.]+\.)?\w*(?:Error|Exception): |\[TensorRT-LLM\]\[ERROR\](?:\[\d+\])? )/;
const VARYING: [RegExp, string][] = [
  [/[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|0x[0-9a-f]+|\b(?=[a-f]*\d)[0-9a-f]{8,}\b/gi, "#"],
  [/\b(?:cmpl|chatcmpl|req|request)[-_][\w-]+/g, "#"],
  [/(?:\/[\w.+-]+)+\//g, ""],
  [/[\w.-]+:\d{4,5}\b/g, "#"],
  [/-?\d+(?:[.,:]\d+)*(?: ?(?:[KMGT]i?B|bytes|ms|s)\b)?/g, "#"],
  [/#(?:[\s,/:TZ-]*#)+/g, "#"],
  [/\s+/g, " "],
];
const SAYS_ENOUGH = 16;

function unwrapped(message: string): string {
  const inner = message.replace(WRAPPER, "");
  return inner === message ? message : unwrapped(inner);
}

function generalised(text: string): string {
  return VARYING.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text).trim();
}

/**
 * The same for every occurrence of a failure, whatever its ids, addresses, ranks and times. A message that says
 * little, such as a bare AssertionError, is told apart by where it was raised.
 */
export function signatureOf(message: string, raisedIn = ""): string {
  const core = generalised(unwrapped(message.slice(0, 600)));
  const firstSentence = /^.{16,}?\.(?= |$)/.exec(core)?.[0] ?? core;
  const identity =
    core.length < SAYS_ENOUGH
      ? `${generalised(message.slice(0, 600))} ${raisedIn}`
      : firstSentence.replace(/\.$/, "").slice(0, 160);
  return createHash("sha256").update(identity).digest("hex").slice(0, 16);
}
