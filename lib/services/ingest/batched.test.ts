import { expect, test } from "vitest";
import { batched } from "./batched";

function doubling() {
  const batches = [];
  const double = batched(async (numbers) => {
    batches.push(numbers);
    if (numbers.includes(13)) throw new Error("unlucky");
    return numbers.map((number) => 2 * number);
  });
  return { batches, double };
}

test("the first item goes at once, and those that arrive meanwhile share a batch", async () => {
  const { batches, double } = doubling();
  expect(await Promise.all([1, 2, 3].map(double))).toEqual([2, 4, 6]);
  expect(batches).toEqual([[1], [2, 3]]);
});

test("an item that fails its batch fails alone", async () => {
  const settled = await Promise.allSettled([1, 2, 13, 4].map(doubling().double));
  expect(settled.map((each) => each.value ?? each.reason.message)).toEqual([2, 4, "unlucky", 8]);
});

test("a batch that never ends does not hold up the next", async () => {
  const echo = batched((items) => (items[0] === "stuck" ? new Promise(() => {}) : Promise.resolve(items)));
  void echo("stuck");
  expect(await echo("next")).toBe("next");
});
