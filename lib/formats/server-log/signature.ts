import { createHash } from "node:crypto";
import type { Finding } from "@/lib/domain/runs/run";
import { placeIn } from "./frames";
import { knownPatternIn } from "./patterns";

/** Words around a cause that depend on who reported it, not on what went wrong. */
const WRAPPER =
  /^(?:.*?(?:Failed to initialize executor(?: on rank \d+)?|Encountered an error in forward function|Error in event loop|Fatal error detected[^:]*|what\(\)):\s*|(?:[\w.]+\.)?\w*(?:Error|Exception): |\[TensorRT-LLM\]\[ERROR\](?:\[\d+\])? )/;
const VARYING: [RegExp, string][] = [
  [/[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|0x[0-9a-f]+|\b(?=[a-f]*\d)[0-9a-f]{8,}\b/gi, "#"],
  [/\b(?:cmpl|chatcmpl|req|request)[-_][\w-]+/g, "#"],
  [/\.{0,2}(?:\/[\w.+-]+)+\//g, ""],
  [/[\w.-]+:\d{4,5}\b/g, "#"],
  [/-?\d+(?:[.,:]\d+)*(?: ?(?:[KMGT]i?B|bytes|ms|s)\b)?/g, "#"],
  [/#(?:[\s,/:TZ-]*#)+/g, "#"],
  [/\s+/g, " "],
];
/** What follows a reason and is no part of it: advice, and a list of who holds the memory. */
const AFTERTHOUGHT =
  /(?<=out of memory)\. Tried to allocate.*|\.? (?:CUDA|HIP) kernel errors might be.*|\.? Search for `\w+' in .*|\.? See (?:stack trace|root cause|above).*/;
const SAYS_ENOUGH = 16;
/** A finding keeps 500 characters, of which numbers take a varying share. */
const LONGEST_REASON = 300;

function unwrapped(message: string): string {
  const inner = message.replace(WRAPPER, "");
  return inner === message ? message : unwrapped(inner);
}

function generalised(text: string): string {
  return VARYING.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text).trim();
}

/** What went wrong, whatever its ids, addresses, ranks and times. One that says little keeps its exception's name. */
export function reasonOf(message: string): string {
  const kept = message.trim().slice(0, 499);
  const core = generalised(unwrapped(kept));
  if (core.length < SAYS_ENOUGH) return `${generalised(kept)} `;
  return core.replace(AFTERTHOUGHT, "").replace(/\.$/, "").slice(0, LONGEST_REASON);
}

/** Memory runs out at whichever allocation comes next, and a dead engine is noticed by whoever asks it next. */
export function dependsOnPlace(message: string): boolean {
  const known = knownPatternIn(message);
  return known?.class !== "symptom" && known?.sign !== "memory";
}

/** The same for every occurrence of a failure: its whole reason, and where it was raised. */
export function signatureOfFinding({ message, traceback }: Pick<Finding, "message" | "traceback">): string {
  const place = dependsOnPlace(message) ? generalised(placeIn(traceback)) : "";
  const identity = place ? `${reasonOf(message)} at ${place}` : reasonOf(message);
  return createHash("sha256").update(identity).digest("hex").slice(0, 16);
}
