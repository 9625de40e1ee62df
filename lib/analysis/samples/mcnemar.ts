/** Keeps a binomial coefficient within a double. A power of two, so that dividing by it loses nothing. */
const RESCALE = 500;

/**
 * McNemar's exact two-sided test: how often a fair coin would split the changed answers at least this unevenly. The
 * answers that stayed as they were say nothing of which run is better.
 */
export function mcNemar(lost: number, gained: number): number {
  const [changed, fewer] = [lost + gained, Math.min(lost, gained)];
  if (changed - 2 * fewer <= 1) return 1;
  let [ways, tail, exponent] = [1, 1, 1 - changed];
  for (let count = 1; count <= fewer; count++) {
    ways = (ways * (changed - count + 1)) / count;
    tail += ways;
    if (tail > 2 ** RESCALE) [ways, tail, exponent] = [ways / 2 ** RESCALE, tail / 2 ** RESCALE, exponent + RESCALE];
  }
  // In two steps, since the power alone may be too small for a double when the product is not.
  const half = Math.floor(exponent / 2);
  return Math.min(1, tail * 2 ** half * 2 ** (exponent - half));
}

/** The largest net loss among this many changed answers that the test puts down to chance. */
export function largestByChance(changed: number, level: number): number {
  let [low, high] = [0, Math.floor(changed / 2)];
  while (low < high) {
    const fewer = Math.floor((low + high) / 2);
    if (mcNemar(changed - fewer, fewer) < level) low = fewer + 1;
    else high = fewer;
  }
  return changed - 2 * low;
}
