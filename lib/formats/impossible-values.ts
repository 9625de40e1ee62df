import type { Evidence, Load } from "@/lib/domain/ingest/evidence";
import { wholeCount } from "@/lib/domain/runs/fields";
import { isPresent } from "@/lib/util/collections";

const isMeasurable = (value: number): boolean => value >= 0 && value < 1e30;

function faultOf({ metrics, counts, power }: Load): string | undefined {
  const measured = Object.entries({ ...metrics, ...(power && { power: power.watts }) });
  const counted = Object.values(counts ?? {}).filter(isPresent);
  const [name, value] = measured.find(([, each]) => !isMeasurable(each)) ?? [];
  const count = counted.find((each) => !wholeCount.safeParse(each).success);
  if (name) return `it gives ${name} as ${value}, which cannot have been measured`;
  return count === undefined ? undefined : `it counts ${count} requests, which is not a count`;
}

/** No tool measures a negative time or half a request. A load that has one is left out, and its file is damaged. */
export function withoutImpossibleLoads(evidence: Evidence): Evidence {
  const fault = evidence.loads?.map(faultOf).find(isPresent);
  if (!fault) return evidence;
  return { ...evidence, loads: evidence.loads?.filter((load) => !faultOf(load)), damage: evidence.damage ?? fault };
}
