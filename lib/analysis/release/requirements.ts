/** What a plan and a build's own jobs ask for, per test and hardware. */
import { uniqBy } from "es-toolkit";
import type { ListEntry, Plan, PlannedTests } from "@/lib/domain/release/plans";
import { normaliseHardware } from "@/lib/domain/runs/names";
import type { HardwareFacts } from "@/lib/domain/settings/settings";
import { isPresent } from "@/lib/util/collections";
import { matchesGpu } from "./conditions";
import { capabilityOf, factsOf, onPlatform, type Place, sameHardware } from "./scope";

export interface Requirement {
  test: string;
  /** Null where any hardware will do. */
  hardware: string | null;
  /** Where it could be met. */
  places: Place[];
  /** Set when it is for hardware that the comparison has nothing to do with. */
  elsewhere?: string;
  /** Set when it is asked for only because its hardware may be the one that is meant. */
  doubt?: string;
}

export type PlanInUse = Pick<Plan, "name" | "revision" | "hardware" | "entries" | "left">;

export function placeNamed(typed: string): Place {
  return { hardware: normaliseHardware(typed), typed };
}

const at = (test: string, place: Place): Requirement => ({ test, hardware: place.hardware, places: [place] });

function requirementsOfEntry(
  { test, platform, marker, condition }: ListEntry,
  named: Place[],
  inPlay: Place[],
  known: HardwareFacts[],
): Requirement[] {
  const offered = named.length > 0 ? named : inPlay;
  const onEach = (places: Place[], wanted: string): Requirement[] => {
    if (places.length > 0) return places.map((place) => at(test, place));
    const elsewhere = offered.length > 0 ? `It is for ${wanted}, which is none of this hardware` : undefined;
    return [{ test, hardware: null, places: [], elsewhere }];
  };
  if (platform !== null && capabilityOf(platform) !== null) {
    // A fact that Settings lacks excuses nothing.
    const unknown = offered.filter(
      ({ hardware }) => marker !== "SKIP" && !isPresent(factsOf(hardware, known)?.computeCapability),
    );
    const matching = offered.filter((place) => onPlatform(platform, place, known));
    return onEach([...matching, ...unknown], platform).map((each) =>
      unknown.some(({ hardware }) => hardware === each.hardware)
        ? { ...each, doubt: `It is for ${platform}, and Settings has no compute capability for ${each.hardware}` }
        : each,
    );
  }
  if (platform !== null) {
    const place = placeNamed(platform);
    const asked = named.length === 0 || named.some(({ hardware }) => sameHardware(hardware, place.hardware));
    return [{ ...at(test, place), elsewhere: asked ? undefined : `The plan is not for ${place.hardware}` }];
  }
  if (named.length > 0) return named.map((place) => at(test, place));
  if (condition && condition.gpu.length > 0)
    return onEach(
      inPlay.filter((place) => matchesGpu(condition.gpu, place)),
      condition.gpu.join(" or "),
    );
  return [{ test, hardware: null, places: inPlay }];
}

/** `inPlay` is the hardware that either side ran on, or that a job planned for. */
export function requirementsOf(
  plan: PlanInUse | null,
  planned: PlannedTests["tests"],
  inPlay: Place[],
  known: HardwareFacts[],
): Requirement[] {
  const named = plan?.hardware.map(placeNamed) ?? [];
  const all: Requirement[] = [
    ...planned.map(({ test, hardware }) =>
      hardware ? at(test, placeNamed(hardware)) : { test, hardware, places: inPlay },
    ),
    ...(plan?.entries ?? []).flatMap((entry) => requirementsOfEntry(entry, named, inPlay, known)),
  ];
  const binding = all.filter(({ elsewhere }) => !elsewhere);
  const bound = new Set(binding.map(({ test }) => test));
  const idle = all.filter(({ test, hardware, elsewhere }) => elsewhere && (hardware !== null || !bound.has(test)));
  return uniqBy([...binding, ...idle], ({ test, hardware }) => JSON.stringify([test, hardware?.toLowerCase()]));
}
