/** What reviewers and the plan have said about a case or a test. */

import type { ComparedCase } from "@/lib/domain/release/comparison";
import type { ListEntry } from "@/lib/domain/release/plans";
import { type Exemption, hasExpired, type Waiver } from "@/lib/domain/release/waivers";
import type { HardwareFacts } from "@/lib/domain/settings/settings";
import { groupBy, isPresent } from "@/lib/util/collections";
import { formatDate } from "@/lib/util/display";
import { unmetCondition } from "./conditions";
import { covers, onPlatform, type Target } from "./scope";

export interface RulingSources {
  waivers: Waiver[];
  exemptions: Exemption[];
  hardware: HardwareFacts[];
  /** Epoch milliseconds. */
  now: number;
}

export class Rulings {
  private readonly entriesByTest: Map<string, ListEntry[]>;

  constructor(
    private readonly sources: RulingSources,
    entries: ListEntry[],
  ) {
    this.entriesByTest = groupBy(entries, ({ test }) => test);
  }

  /** A case is waived only if every one of `targets` is. The waiver given is the one to show. */
  waiverOf(targets: Target[]): { waiver: Waiver | null; inForce: boolean } {
    const { waivers, hardware, now } = this.sources;
    const covering = targets.map((target) => waivers.filter((waiver) => covers(waiver, target, hardware)));
    const current = covering.map((each) => each.find((waiver) => !hasExpired(waiver, now)));
    if (current[0] && current.every(isPresent)) return { waiver: current[0], inForce: true };
    return { waiver: covering.flat().find((waiver) => hasExpired(waiver, now)) ?? null, inForce: false };
  }

  exemptionOf(target: Target): { why: Exemption["kind"]; reason: string } | null {
    const found = this.sources.exemptions.find((exemption) => covers(exemption, target, this.sources.hardware));
    if (!found) return null;
    const did = found.kind === "retired" ? "Retired" : "Accepted as not applicable";
    return {
      why: found.kind,
      reason: `${did} by ${found.createdBy} on ${formatDate(found.createdAt)}: ${found.reason}`,
    };
  }

  /** A test may be listed in several blocks, and applies if any one of them does. */
  unmetConditionOf(target: Target): string | null {
    const unmet = this.entriesOf(target).map(({ condition }) =>
      unmetCondition(condition, target, this.sources.hardware),
    );
    return unmet.every(isPresent) ? (unmet[0] ?? null) : null;
  }

  listedSkipOf(target: Target): string | null {
    const { hardware } = this.sources;
    const skip = this.entriesOf(target).find(
      ({ marker, platform, condition }) =>
        marker === "SKIP" &&
        (platform === null || onPlatform(platform, target, hardware)) &&
        unmetCondition(condition, target, hardware) === null,
    );
    return skip ? `The plan marks it SKIP${skip.reason ? `: ${skip.reason}` : ""}` : null;
  }

  private entriesOf({ names }: Target): ListEntry[] {
    return [...names].flatMap((name) => this.entriesByTest.get(name) ?? []);
  }
}

/** Applies whatever waiver covers a case, and points out one that has expired or is no longer needed. */
export function withWaiver(
  judged: Omit<ComparedCase, "waived" | "waiver">,
  targets: Target[],
  rulings: Rulings,
): ComparedCase {
  const { waiver, inForce } = rulings.waiverOf(targets);
  const troubled = judged.effect !== "none";
  if (!waiver || (!troubled && !inForce)) return { ...judged, waived: false, waiver: null };
  if (troubled && inForce) return { ...judged, waived: true, waiver };
  const note = troubled
    ? `Its waiver expired on ${formatDate(waiver.expiresAt)}`
    : "It passes again, so its waiver can be withdrawn";
  return { ...judged, waived: false, waiver, reasons: [...judged.reasons, note] };
}
