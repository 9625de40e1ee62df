import { expect, test } from "vitest";
import { withChoices } from "./chosen-files";

/** Every file has the same time, as logs that one script copied do. */
const choice = (files: Record<string, string>) =>
  Object.entries(files).map(([path, text]) => ({ path, file: new File([text], path, { lastModified: 1 }) }));

async function held(...choices: Record<string, string>[]) {
  const files = await withChoices([], choices.map(choice));
  return Promise.all(files.map(async ({ path, file }) => `${path} ${(await file.text()).slice(-3)}`));
}

test("files of one name, size and time are told apart by their last byte", async () => {
  const [ctx, gen] = ["ctx", "ctz"].map((end) => ({ "server.log": "x".repeat(5 << 20) + end }));
  expect(await held(ctx, gen, ctx, gen)).toEqual(["server.log ctx", "server.log ctz"]);
});

test("two folders of one name stay whole and apart, and neither is added twice", async () => {
  const first = { "c8/config.yaml": "tp4", "c8/server.log": "one", "c8/inputs.json": "big" };
  const second = { "c8/config.yaml": "tp4", "c8/server.log": "two" };
  expect(await held(first, second, second, first)).toEqual([
    "c8/config.yaml tp4",
    "c8/server.log one",
    "added-2/c8/config.yaml tp4",
    "added-2/c8/server.log two",
  ]);
});

test("a folder that has gained a file adds only that", async () => {
  expect(await held({ "r/a": "one" }, { "r/a": "one", "r/b": "two" })).toEqual(["r/a one", "r/b two"]);
});
