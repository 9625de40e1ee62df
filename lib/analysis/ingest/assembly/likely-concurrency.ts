/** trtllm-bench reports only the mean number of requests in flight. A case needs the setting, which does not vary. */
import { range } from "es-toolkit";
import type { Fields } from "@/lib/domain/runs/fields";
import { parseTestId } from "@/lib/domain/runs/test-id";
import type { JoinedLoad } from "./join-loads";
import { givenFields, type Point, testIdOf } from "./point";
import { sourceOf } from "./run-source";

const POWERS_OF_TWO = range(0, 21).map((power) => 2 ** power);
const USUAL_SETTINGS = [
  ...range(1, 11),
  ...POWERS_OF_TWO.flatMap((power) => [power, 3 * power, 5 * power]),
  ...[10, 100, 1000, 10_000].flatMap((power) => [1, 1.5, 2, 3, 4, 5, 6, 8].map((digit) => digit * power)),
].sort((a, b) => a - b);
/** The mean is below the setting, by more the longer the last requests run alone. */
const LEAST_SHARE = 0.9;

function likelyConcurrency(mean: number, requests: number, largestBatch: number): number | undefined {
  // All were sent at once. If they did not fit one batch, the mean is a queue's, and there was no limit.
  if (mean > requests / 2) return requests <= largestBatch ? requests : undefined;
  // People mostly send a whole number of rounds.
  const fits = (setting: number): boolean => setting >= mean - 0.01;
  const whole = USUAL_SETTINGS.find((each) => fits(each) && mean >= each * LEAST_SHARE && requests % each === 0);
  return whole ?? POWERS_OF_TWO.find(fits);
}

/** The setting itself, in a field, a test id or a name, is better than any guess at it. */
export function withLikelyConcurrency(load: JoinedLoad, point: Point, posted: Fields): JoinedLoad {
  if (!load.meanConcurrency || !load.counts?.ok) return load;
  const told = [load.fields, givenFields(point, posted), parseTestId(testIdOf(point, posted)).fields];
  if ([...told, sourceOf(point, []).guessed].some(({ concurrency }) => concurrency)) return load;
  const concurrency = likelyConcurrency(
    load.meanConcurrency,
    load.counts.ok,
    Number(load.fields.profile?.max_batch_size ?? Number.POSITIVE_INFINITY),
  );
  return concurrency ? { ...load, fields: { ...load.fields, concurrency }, inferredConcurrency: true } : load;
}
