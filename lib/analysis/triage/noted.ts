import type { Lapse } from "@/lib/domain/triage/constants";
import type { Noted, TriageNote } from "@/lib/domain/triage/notes";

/** `notes` are oldest first, and the latest word on each matter stands. */
export function notedFrom(notes: TriageNote[], lapsed: Lapse | null): Noted {
  const latest = (...kinds: TriageNote["kind"][]) => notes.findLast(({ kind }) => kinds.includes(kind));
  const decision = latest("dismissed", "reopened");
  return {
    owner: latest("owner")?.text ?? null,
    bug: latest("bug")?.text ?? null,
    dismissal:
      decision?.kind === "dismissed" ? { by: decision.by, at: decision.at, reason: decision.text, lapsed } : null,
    notes,
  };
}
