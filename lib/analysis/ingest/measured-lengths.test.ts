import { expect, test } from "vitest";
import { measuredLengths, nearestLengths } from "./measured-lengths";

const measured = ([input, output]: number[], requests = 200) =>
  measuredLengths({ "input_tokens.mean": input, "output_tokens.mean": output }, requests);

test.each([
  [[1023.1, 341], { isl: 1024, osl: 341 }],
  [[1280, 128], { isl: 1280, osl: 128 }],
  [[234.1, 201.7], { isl: 230, osl: 200 }],
])("means of %j are shown as %j", (means, lengths) => expect(measured(means)).toMatchObject(lengths));

test.each([
  ["a dataset's wandering", [234.1, 201.7], [262.3, 188.2], true],
  ["a chat template", [128, 128], [153, 128], true],
  ["a few answers that ended early", [1000, 1000], [1000, 941.3], true],
  ["a dataset's prompts with a set output", [234.1, 256], [262.3, 256], true],
  ["another set input", [1024, 128], [1280, 128], false],
  ["another set output", [938.4, 512], [938.4, 341], false],
  ["another short output", [1000, 16], [1000, 24], false],
])("%s", (_, first, second, isSame) => {
  expect(nearestLengths(measured(second), [measured(first)]) !== undefined).toBe(isSame);
});
