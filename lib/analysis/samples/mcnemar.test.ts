import fc from "fast-check";
import { expect, test } from "vitest";
import { formatP } from "@/lib/domain/samples/words";
import { largestByChance, mcNemar } from "./mcnemar";

/** In whole numbers, to 300 decimal places. */
function exactly(lost: number, gained: number): number {
  const changed = BigInt(lost + gained);
  let [ways, tail] = [1n, 1n];
  for (let count = 1n; count <= Math.min(lost, gained); count++) {
    ways = (ways * (changed - count + 1n)) / count;
    tail += ways;
  }
  return Math.min(1, Number(`${(2n * tail * 10n ** 300n) >> changed}e-300`));
}

test.each([
  [0, 0, 1],
  [1, 0, 1],
  [7, 7, 1],
  [5, 0, 0.0625],
  [0, 6, 0.03125],
  [9, 1, 0.021484375],
  [1070, 0, 2 ** -1069],
])("%i lost and %i gained give exactly %f", (lost, gained, p) => expect(mcNemar(lost, gained)).toBe(p));

test("it agrees with whole-number arithmetic, at any size", () => {
  const agrees = (lost: number, gained: number) =>
    expect(mcNemar(lost, gained) / exactly(lost, gained)).toBeCloseTo(1, 10);
  fc.assert(
    fc.property(fc.nat(400), fc.nat(400), (lost, gained) => void agrees(lost, gained)),
    { seed: 1 },
  );
  agrees(7100, 6900);
  agrees(1500, 600);
  agrees(20_000, 19_998);
});

test("the limit is the last net loss that the test lets pass", () =>
  fc.assert(
    fc.property(fc.nat(300), fc.nat(300), fc.constantFrom(0.05, 0.001), (lost, gained, level) => {
      expect(Math.abs(lost - gained) > largestByChance(lost + gained, level)).toBe(mcNemar(lost, gained) < level);
    }),
    { seed: 1, numRuns: 500 },
  ));

test("a p is never shown smaller than it is", () =>
  expect([1, 0.05, 0.0501, 0.021484375, 0.999, 0.00012, 1e-9, 0].map(formatP)).toEqual([
    "1",
    "0.05",
    "0.051",
    "0.022",
    "1",
    "0.00012",
    "< 0.0001",
    "< 0.0001",
  ]));
