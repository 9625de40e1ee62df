/** One hardware over another. */
import type { AtTarget } from "./frontier";

type Side = Pick<AtTarget, "value" | "reach"> & { best: { y: number } | null };

/** Both sides are interpolated, or neither. It takes these two alone, so that no third hardware can change it. */
export function ratioBetween(one: Side, other: Side): { ratio: number; interpolated: boolean } | null {
  const interpolated = [one, other].every(({ reach }) => reach === "between");
  const [over, under] = [one, other].map(({ value, best }) => (interpolated ? value : best?.y));
  return over && under ? { ratio: over / under, interpolated } : null;
}
