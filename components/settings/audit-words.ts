import type { AuditEvent } from "@/lib/domain/access/tokens";
import type { BranchSettings } from "@/lib/domain/runs/branches";
import { capitalised } from "@/lib/util/text";

type Entry = Pick<AuditEvent, "action" | "subject" | "detail">;

const SETTINGS: Partial<Record<string, string>> = {
  gateRules: "Gate limits",
  logPatterns: "Log patterns",
  aliases: "Model aliases",
  hardware: "Hardware",
  general: "General",
  branches: "Branches",
  detector: "Regressions",
};

export function actionInWords({ action }: Pick<Entry, "action">): string {
  return capitalised(action.replace("mended", "edited").replace(/[._]|-(?!off)/g, " "));
}

/** Null where the subject is an opaque id or the whole board, and the detail names what it was. */
export function subjectInWords({ action, subject }: Entry): string | null {
  if (action === "settings.changed") return SETTINGS[subject] ?? subject;
  return /^(?:waiver|exemption)\./.test(action) || subject === "board" ? null : subject;
}

/** `was` holds the values that a change of a gate rule replaced. */
function fieldsInWords({ was = {}, ...fields }: { was?: Record<string, unknown> }): string {
  return Object.entries(fields)
    .map(([name, value]) => {
      const words = name.includes(".") ? name : name.replace(/[A-Z]/g, " $&").toLowerCase();
      return `${words} ${value ?? "none"}${name in was ? ` (was ${was[name]})` : ""}`;
    })
    .join(", ");
}

function branchesInWords({ main, release }: BranchSettings): string[] {
  return [`Main: ${main.join(", ")}`, `Releases: ${release.join(", ") || "none"}`];
}

/** A change of settings is recorded as JSON. This gives a line of words for each thing that it set or removed. */
export function detailInWords({ action, subject, detail }: Entry): string[] {
  const [, lead, json] = /^((?:Set|Removed|[^ ]+:) |)(\[?\{".*)$/s.exec(detail) ?? [];
  if (action !== "settings.changed" || !json) return [detail];
  try {
    if (subject === "branches") return branchesInWords(JSON.parse(json));
    return [JSON.parse(json)].flat().map((fields) => lead + fieldsInWords(fields));
  } catch {
    return [detail];
  }
}
