import type { EventClass, EventSign } from "@/lib/domain/ingest/evidence";
import type { Level } from "./log-line";
import { BROKEN_INVARIANT, knownPatternIn } from "./patterns";

/** Whom an error befell, as far as the lines around it tell. */
export type Scope = "engine" | "request" | "client" | "ignored" | "unknown";

export interface Verdict {
  class: EventClass;
  fatal: boolean | "unless-survived";
  outlastsShutdown?: boolean;
  heralds?: boolean;
  sign?: EventSign;
}

const EXCEPTION_LINE = /^(?:[a-z_][\w]*\.)*[A-Z]\w*(?:Error|Exception)\b(?::|\(|$)|^Exception:/;

export function classify(message: string, level: Level | null, scope: Scope, inTraceback: boolean): Verdict | null {
  // Informational lines echo prompts and settings, which can hold any words at all.
  if (level === "info" || scope === "ignored") return null;
  const known = knownPatternIn(message);
  const broken = scope === "engine" && BROKEN_INVARIANT.test(message);
  if (known) {
    const { class: kind, heralds, sign } = known;
    const outlastsShutdown = known.outlastsShutdown || broken;
    if (known.fatal === "always") return { class: kind, fatal: true, outlastsShutdown, heralds, sign };
    if (known.fatal === "never" || level === "warning") return { class: "degraded", fatal: false, sign };
    if (known.fatal === "unless-survived")
      return { class: kind, fatal: scope === "client" ? false : scope === "engine" || "unless-survived", sign };
    // A failed assertion can reject one request. Exhausted memory is the server's own, whoever reports it.
    if ((scope === "request" || scope === "client") && !outlastsShutdown) return { class: "request", fatal: false };
    return { class: kind, fatal: true, outlastsShutdown, sign };
  }
  if (level === "warning") return null;
  const raised = inTraceback || EXCEPTION_LINE.test(message);
  if (scope === "client") return null;
  if (scope === "request") return raised || level ? { class: "request", fatal: false } : null;
  const kind = /\bCancelledError\b/.test(message) ? "symptom" : "initiating";
  if (level === "fatal" || scope === "engine") return { class: kind, fatal: true, outlastsShutdown: broken };
  if (raised) return { class: kind, fatal: "unless-survived" };
  return level === "error" ? { class: "error", fatal: false } : null;
}
