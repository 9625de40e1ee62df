/** What reviewers and the plan have said about a case or a test. */

import { partition } from "es-toolkit";
import type { ComparedCase } from "@/lib/domain/release/comparison";
import { describeProblems, PROBLEM_NAMES } from "@/lib/domain/release/comparison-terms";
import { PROBLEMS, type ProblemKind } from "@/lib/domain/release/constants";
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

  /** Those that name a target, whatever they are for, the longest-lasting first. */
  waiversOf(target: Target): { inForce: Waiver[]; expired: Waiver[] } {
    const { waivers, hardware, now } = this.sources;
    const naming = waivers.filter((waiver) => covers(waiver, target, hardware));
    const [expired, inForce] = partition(naming, (waiver) => hasExpired(waiver, now));
    return { inForce, expired };
  }

  /** Why a waiver of the same test on the same hardware is still not the target's. */
  nearMissOf(target: Target): string | null {
    const { waivers, hardware, now } = this.sources;
    const { platform } =
      waivers.find(
        (each) =>
          each.platform &&
          each.hardware &&
          !hasExpired(each, now) &&
          covers({ ...each, platform: null }, target, hardware),
      ) ?? {};
    return platform
      ? `The waiver for full:${platform}/ covers only runs posted with hardware ${platform}, and this is of ${target.typed ?? target.hardware}`
      : null;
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

/**
 * A case is waived only if each of its problems is. One that passes gives its targets with no kind. A waiver that has
 * expired, is for something else or is no longer needed is pointed out.
 */
export function withWaiver(
  judged: Omit<ComparedCase, "problems" | "waived" | "waiver" | "explanation">,
  found: { kind?: ProblemKind; target: Target }[],
  rulings: Rulings,
): ComparedCase {
  const problems = PROBLEMS.filter((each) => found.some(({ kind }) => kind === each));
  const unwaived = (waiver: Waiver | null, ...note: string[]): ComparedCase => ({
    ...judged,
    problems,
    explanation: null,
    waived: false,
    waiver,
    reasons: [...judged.reasons, ...note],
  });
  const rulingsOnEach = found.map(({ kind, target }) => {
    const { inForce, expired } = rulings.waiversOf(target);
    const fits = (waiver: Waiver): boolean => !kind || waiver.covers.includes(kind);
    return { kind, current: inForce.find(fits), lapsed: expired.find(fits), other: inForce[0] };
  });
  const open = rulingsOnEach.filter(({ current }) => !current);
  const waiver = open.length === 0 && rulingsOnEach[0]?.current;
  if (problems.length === 0)
    return waiver ? unwaived(waiver, "It passes again, so its waiver can be withdrawn") : unwaived(null);
  if (waiver) return { ...unwaived(waiver), waived: true };
  for (const { kind, lapsed, other } of open) {
    if (lapsed) return unwaived(lapsed, `Its waiver expired on ${formatDate(lapsed.expiresAt)}`);
    if (other && kind)
      return unwaived(
        other,
        `Its waiver is for ${describeProblems(other.covers)}, and does not cover ${PROBLEM_NAMES[kind]}`,
      );
  }
  return unwaived(
    null,
    ...found
      .map(({ target }) => rulings.nearMissOf(target))
      .filter(isPresent)
      .slice(0, 1),
  );
}
