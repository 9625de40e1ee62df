/** Whether a hardware meets the conditions of a `.yml` list. A fact that Settings lacks excuses nothing. */

import { BOUNDS, type Bound } from "@/lib/domain/release/constants";
import { describeRange } from "@/lib/domain/release/plan-terms";
import type { Condition } from "@/lib/domain/release/plans";
import type { HardwareFacts } from "@/lib/domain/settings/settings";
import { isPresent } from "@/lib/util/collections";
import { formatCount } from "@/lib/util/display";
import { matchesGlob } from "@/lib/util/glob";
import { factsOf, type Place } from "./scope";

type Bounds = Condition["ranges"][string];

const MIB_PER_GB = 1024;

const HOLDS: Record<Bound, (value: number, limit: number) => boolean> = {
  gte: (value, limit) => value >= limit,
  gt: (value, limit) => value > limit,
  lte: (value, limit) => value <= limit,
  lt: (value, limit) => value < limit,
  eq: (value, limit) => value === limit,
  neq: (value, limit) => value !== limit,
};

const FACT_OF = new Map<string, (facts: HardwareFacts) => number | null | undefined>([
  ["system_gpu_count", ({ gpusPerNode }) => gpusPerNode],
  ["gpu_memory", ({ memoryGb }) => memoryGb && memoryGb * MIB_PER_GB],
  ["compute_capability", ({ computeCapability }) => computeCapability],
]);

/** The least compute capability that has each feature. */
const FEATURES = new Map([
  ["supports_bf16", 8],
  ["supports_fp8", 8.9],
  ["supports_fp4", 10],
]);

function isWithin(name: string, value: number, bounds: Bounds): boolean {
  // A job can be given fewer GPUs than its node has, so only a need for more rules a node out.
  const { lte, lt, neq, eq, ...least } = bounds;
  const binding: Bounds = name === "system_gpu_count" ? { gte: eq, ...least } : bounds;
  return BOUNDS.every((bound) => binding[bound] === undefined || HOLDS[bound](value, binding[bound]));
}

export function matchesGpu(globs: string[], { hardware, typed }: Place): boolean {
  const names = [hardware, typed, hardware && `nvidia ${hardware}`].filter(isPresent);
  return globs.some((glob) => names.some((name) => matchesGlob(name.toLowerCase(), glob.toLowerCase())));
}

/** Why the hardware does not meet the condition. Null if it does, or may. */
export function unmetCondition(condition: Condition | null, place: Place, known: HardwareFacts[]): string | null {
  if (!condition || place.hardware === null) return null;
  if (condition.gpu.length > 0 && !matchesGpu(condition.gpu, place))
    return `It is for ${condition.gpu.join(" or ")}, not ${place.hardware}`;
  const facts = factsOf(place.hardware, known);
  if (!facts) return null;
  for (const [name, bounds] of Object.entries(condition.ranges)) {
    const value = FACT_OF.get(name)?.(facts);
    if (isPresent(value) && !isWithin(name, value, bounds))
      return `It needs ${describeRange(name, bounds)}, and ${facts.name} has ${value < 1000 ? value : formatCount(value)}`;
  }
  for (const [name, term] of Object.entries(condition.terms)) {
    const [least, wanted] = [FEATURES.get(name), /^(?:true|yes)$/i.test(term)];
    if (least !== undefined && isPresent(facts.computeCapability) && facts.computeCapability >= least !== wanted)
      return `It needs ${name} ${term}, and ${facts.name} has compute capability ${facts.computeCapability}`;
  }
  return null;
}

export function isCheckedCondition(name: string): boolean {
  return FACT_OF.has(name) || FEATURES.has(name);
}
