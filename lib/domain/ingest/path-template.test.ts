import fc from "fast-check";
import { expect, test } from "vitest";
import { matchPath } from "./path-pattern";
import { patternOf, templateOf } from "./path-template";

/** Names the parts whose first values these are. */
function patternFor(sources: string[], named: Record<string, string>) {
  const template = templateOf(sources);
  const fields = template.names
    .flat()
    .flatMap(({ id, values }) => (named[values[0]] ? [[id, named[values[0]]] as const] : []));
  return patternOf(template, new Map(fields));
}

test.each([
  [["r/N8/kv/c4", "r/N16/round_robin/c4"], { N8: "gpus", kv: "variant" }, "r/N{gpus}/{variant}/**"],
  [
    ["ray/bs8_c1.json", "vllm/bs16_c2.json"],
    { ray: "label.engine", bs8: "profile.bs" },
    "{label.engine}/bs{profile.bs}_*.json",
  ],
  [["a/tp4/x.json", "b/tp8/x.json"], { tp4: "topology" }, "*/{topology}/**"],
  [["out_kv_c8.json", "out_round_robin_c16.json"], { kv: "variant" }, "out_{variant}_c*.json"],
  [["in1k.json", "in8k.json", "in128.json"], { in1k: "isl" }, "in{isl}.json"],
  [["llama-8b_1.json", "qwen-32b_1.json"], { llama: "model", "8b": "model" }, "{model}_1.json"],
  [["ray/a.json", "vllm/old/a.json"], { ray: "variant" }, "{variant}/**"],
  [["a/x.json", "b/x.json"], {}, ""],
])("%j with %j is %s", (sources, named, pattern) => {
  expect(patternFor(sources, named)).toBe(pattern);
});

test("the pattern of any part gives every path its own text of that part", () => {
  const words = fc
    .array(fc.constantFrom("kv", "ray", "x"), { minLength: 1, maxLength: 3 })
    .map((each) => each.join("_"));
  const path = fc
    .tuple(words, words, fc.constantFrom(8, 16))
    .map(([folder, name, load]) => `${folder}/${name}_c${load}.json`);
  fc.assert(
    fc.property(fc.array(path, { minLength: 2, maxLength: 4 }), (sources) => {
      const template = templateOf(sources);
      for (const { id, values, onlyNumber } of template.names.flat()) {
        const pattern = patternOf(template, new Map([[id, onlyNumber ? "concurrency" : "variant"]]));
        const matched = sources.map((source) => matchPath(pattern, { source, file: source })?.fields);
        const found = matched.map((fields) => fields?.variant ?? `c${fields?.concurrency}`);
        expect(new Set(found), `${pattern} on ${sources}`).toEqual(new Set(values));
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});
