/** Apart from the schemas of `plans.ts`, so that a page can use these without loading zod. */
import { BOUNDS, type Bound } from "./constants";
import type { Condition, ListEntry } from "./plans";

/** The test, once for each hardware that its line names. */
export function entryLabels({ test, platform, condition }: ListEntry): string[] {
  const places = platform ? [platform] : (condition?.gpu ?? []);
  return places.length > 0 ? places.map((place) => `${test} on ${place}`) : [test];
}

const SIGNS: Record<Bound, string> = { gte: "≥", gt: ">", lte: "≤", lt: "<", eq: "=", neq: "≠" };
const RANGE_NAMES = new Map([
  ["system_gpu_count", "GPUs per node"],
  ["gpu_memory", "GPU memory in MiB"],
  ["compute_capability", "compute capability"],
]);

export function describeRange(name: string, bounds: Condition["ranges"][string]): string {
  const limits = BOUNDS.flatMap((bound) => (bounds[bound] === undefined ? [] : [`${SIGNS[bound]} ${bounds[bound]}`]));
  return `${RANGE_NAMES.get(name) ?? name} ${limits.join(" and ")}`;
}

export function describeCondition({ ranges, gpu, terms }: Condition): string[] {
  return [
    ...(gpu.length > 0 ? [`GPU ${gpu.join(" or ")}`] : []),
    ...Object.entries(ranges).map(([name, bounds]) => describeRange(name, bounds)),
    ...Object.entries(terms).map(([name, value]) => `${name} ${value}`),
  ];
}
