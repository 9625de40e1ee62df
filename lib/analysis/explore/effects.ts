/** Which settings mattered, from the pairs of configurations that differ in one of them alone. */
import { maxBy, mean, meanBy, minBy, sortBy, uniqBy } from "es-toolkit";
import type { Effect } from "@/lib/domain/explore/explore";
import { nameOf } from "@/lib/domain/explore/words";
import type { Better } from "@/lib/domain/runs/metrics";
import { addTo, groupBy } from "@/lib/util/collections";
import { formatCount, formatPercent, plural } from "@/lib/util/display";
import { median } from "@/lib/util/statistics";
import { listInWords } from "@/lib/util/text";
import { crossed, type Factor, type Partition } from "./factors";
import { areApart, noiseAmong, type Reading, usualNoise } from "./noise";

/** Among many pairs, noise puts a few on the wrong side. */
const STRAYS = 0.1;

interface Entry {
  level: number;
  reading: Reading;
  /** Larger is better. */
  merit: number;
}
type Pair = [from: Entry, to: Entry];

/**
 * The pairs that have the factor's worst and best value. Those are found over all the sets, each about its own mean:
 * taking the ends of each set in turn would make noise look like an effect.
 */
function widestPairs(sets: Entry[][]): Pair[] {
  const centred = new Map<number, number[]>();
  for (const set of sets) {
    const middle = meanBy(set, ({ merit }) => merit);
    for (const { level, merit } of set) addTo(centred, level, merit - middle);
  }
  const merits = new Map([...centred].map(([level, own]) => [level, mean(own)]));
  const meritOf = (entry?: Entry): number => merits.get(entry?.level ?? -1) ?? 0;
  const ends = sets.map((set) => set.toSorted((a, b) => meritOf(a) - meritOf(b))).map((set) => [set[0], set.at(-1)]);
  const [worst, best] = maxBy(ends, ([from, to]) => meritOf(to) - meritOf(from)) ?? [];
  return sets.flatMap((set): Pair[] => {
    const [from, to] = [worst, best].map((end) => set.find(({ level }) => level === end?.level));
    return from && to ? [[from, to]] : [];
  });
}

function judge(pairs: Pair[], change: number, noise: number, usual: number): Pick<Effect, "finding" | "reason"> {
  const clear = pairs.filter(([from, to]) => areApart(from.reading, to.reading, noise));
  const helped = clear.filter(([from, to]) => to.merit > from.merit).length;
  const [hurt, all] = [clear.length - helped, pairs.length];
  const among = (some: number): string =>
    some < all
      ? `${formatCount(some)} of ${plural(all, "pair")}`
      : all > 2
        ? `all ${plural(all, "pair")}`
        : all > 1
          ? "both pairs"
          : "its one pair";
  if (helped > all / 2 && hurt <= all * STRAYS)
    return { finding: "matters", reason: `Beyond noise in ${among(helped)}` };
  const isLarge = ([from, to]: Pair): boolean => Math.abs(to.merit - from.merit) > 3 * noise;
  if (clear.length > all * 2.5 * STRAYS || clear.some(isLarge)) {
    const reason =
      hurt > 0 && helped > 0
        ? `One way in ${among(helped)}, and the other in ${formatCount(hurt)}`
        : `Beyond noise in only ${among(clear.length)}`;
    return { finding: "depends", reason };
  }
  return Math.abs(change) > usual
    ? { finding: "cannot-tell", reason: `Repeats differ by as much, in ${among(all - clear.length)}` }
    : {
        finding: "no-clear-effect",
        reason: `Within noise of ${formatPercent(Number(noise.toFixed(2)))} in ${among(all - clear.length)}`,
      };
}

const RANKS: Effect["finding"][] = ["matters", "depends", "no-clear-effect", "cannot-tell"];

/** `readings` has each configuration's y, where it has one. */
export function effectsOf(factors: Factor[], readings: (Reading | undefined)[], better: Better | null): Effect[] {
  const size = readings.length;
  const [sign, isLatency] = [better === "lower" ? -1 : 1, better === "lower"];
  // A change from or to zero is no ratio.
  const usable = readings.flatMap((reading, at) =>
    reading && reading.median > 0 ? [{ reading, at, merit: sign * Math.log(reading.median) }] : [],
  );
  const noise = noiseAmong(
    usable.map(({ reading }) => reading),
    isLatency,
  );
  // Those before each factor and those after it, so that forty factors take eighty passes and not 1,600.
  const running = (list: Factor[]): Partition[] =>
    list.reduce((all, each) => all.concat(crossed(size, [...all.slice(-1), each])), [crossed(size, [])]);
  const [before, after] = [running(factors), running(factors.toReversed()).reverse()];

  const effects = factors.map((factor, place): Effect => {
    const others = crossed(
      size,
      [before[place], after[place + 1]].flatMap((each) => each ?? []),
    );
    const sets = [...groupBy(usable, ({ at }) => others.codes[at]).values()]
      .map((set) => set.map(({ reading, at, merit }) => ({ reading, level: factor.codes[at] ?? 0, merit })))
      .map((set) => uniqBy(set, ({ level }) => level))
      .filter((set) => set.length > 1);
    const pairs = widestPairs(sets);
    const own = { key: factor.key, with: factor.with };
    const [[from, to] = []] = pairs;
    if (!from || !to)
      return { ...own, finding: "cannot-tell", reason: "No two configurations differ in it alone", contrast: null };
    const changes = pairs.map(([a, b]) => b.reading.median / a.reading.median - 1);
    const contrast = {
      from: factor.levels[from.level] ?? null,
      to: factor.levels[to.level] ?? null,
      pairs: pairs.length,
      change: median(changes),
      least: minBy(changes, Number) ?? 0,
      most: maxBy(changes, Number) ?? 0,
    };
    if (factor.with.length > 0) {
      const reason = `It changes only together with ${listInWords(factor.with.map(nameOf))}`;
      return { ...own, finding: "cannot-tell", reason, contrast };
    }
    return { ...own, ...judge(pairs, contrast.change, noise, usualNoise(isLatency)), contrast };
  });
  const sizeOf = ({ contrast }: Effect): number => (contrast ? Math.abs(Math.log1p(contrast.change)) : -1);
  return sortBy(effects, [({ finding }) => RANKS.indexOf(finding), (each) => -sizeOf(each)]);
}
