/** What a waiver, an exemption or a line of a list covers. */

import type { Scope } from "@/lib/domain/release/waivers";
import { chipOf, normaliseHardware } from "@/lib/domain/runs/names";
import type { RunSummary } from "@/lib/domain/runs/run";
import { testKey } from "@/lib/domain/runs/test-name";
import type { HardwareFacts } from "@/lib/domain/settings/settings";

/** Where a test ran, or should have. */
export interface Place {
  hardware: string | null;
  /** The hardware as CI spelled it. */
  typed: string | null;
}

export interface Target extends Place {
  caseIds: string[];
  /** Every way that a list could name the test. */
  names: Set<string>;
}

/** A list may name a test by its id, or by its function, class, file or any folder above it. */
export function namesOf(test: string | null): Set<string> {
  if (test === null) return new Set();
  const key = testKey(test);
  const path = key.split(/\[|\s/, 1)[0] ?? key;
  const above = [...path.matchAll(/\/|::/g)].flatMap(({ 0: mark, index }) => {
    const name = path.slice(0, index);
    return mark === "/" ? [name, `${name}/`] : [name];
  });
  return new Set([key, path, ...above]);
}

export function targetOf(run: RunSummary, caseIds = [run.caseId], test = run.test): Target {
  return { caseIds, names: namesOf(test), hardware: run.hardware, typed: run.hardwareAsTyped };
}

export function sameHardware(a: string | null, b: string | null): boolean {
  return a?.toLowerCase() === b?.toLowerCase();
}

/** A history that began before a chip's forms were told apart has the chip's name, whatever form CI names. */
export function isOn(hardware: string | null, place: Place): boolean {
  return sameHardware(hardware, place.hardware) || sameHardware(hardware, normaliseHardware(place.typed ?? ""));
}

/** A form of a chip that Settings lacks has at least that chip's compute capability. */
export function factsOf(hardware: string | null, known: HardwareFacts[]): HardwareFacts | undefined {
  const named = (wanted: string | null) => known.find(({ name }) => sameHardware(name, wanted));
  const chip = hardware ? named(chipOf(hardware)) : undefined;
  return (
    named(hardware) ?? (chip && hardware ? { name: hardware, computeCapability: chip.computeCapability } : undefined)
  );
}

/** `sm100` is compute capability 10.0. Null for a platform that is a name. */
export function capabilityOf(platform: string): number | null {
  const digits = /^sm(\d{2,3})$/i.exec(platform)?.[1];
  return digits ? Number(digits) / 10 : null;
}

/**
 * CI matches a platform to the stage's name exactly, so `DGX_B200` covers neither `B200_PCIe` nor plain `B200`. A
 * driver's name, such as `NVIDIA B200-SXM-180GB`, says nothing of the stage and is taken as its chip.
 */
export function onPlatform(platform: string, { hardware, typed }: Place, known: HardwareFacts[]): boolean {
  const capability = capabilityOf(platform);
  if (capability !== null) return factsOf(hardware, known)?.computeCapability === capability;
  const spelled = typed ?? hardware;
  if (spelled === null) return false;
  if (sameHardware(platform, spelled.replace(/^nvidia[\s_-]+/i, "").replace(/[\s-]+/g, "_"))) return true;
  return /^nvidia[\s-]/i.test(spelled) && sameHardware(platform, chipOf(spelled));
}

export function covers(scope: Scope, target: Target, known: HardwareFacts[]): boolean {
  const named = scope.caseId ? target.caseIds.includes(scope.caseId) : target.names.has(scope.test ?? "");
  if (!named) return false;
  if (scope.platform) return onPlatform(scope.platform, target, known);
  return scope.hardware === null || isOn(scope.hardware, target);
}
