import { isPresent } from "@/lib/util/collections";
import { DAY_MS } from "@/lib/util/display";

/** A local time read as UTC is up to 14 hours ahead, and a node's clock may be off as well. */
const MOST_AHEAD_MS = DAY_MS;

export interface Start {
  time: string;
  /** The start that the run claims, where it cannot be true. */
  ahead: string | null;
  isArrival: boolean;
}

/** A run that began in the future would stay the latest of its case and its hardware until then. */
export function startOf(claimed: string | undefined, inArtifacts: string | undefined, receivedAt: string): Start {
  const isPossible = (time: string): boolean => Date.parse(time) <= Date.parse(receivedAt) + MOST_AHEAD_MS;
  const possible = claimed && [claimed, inArtifacts].filter(isPresent).find(isPossible);
  return {
    time: new Date(possible ?? receivedAt).toISOString(),
    ahead: claimed && !isPossible(claimed) ? claimed : null,
    isArrival: !possible,
  };
}
