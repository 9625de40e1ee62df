import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { flattenSettings } from "@/lib/domain/runs/read-fields";
import { chooseCommands, settingsAsYaml } from "./reproduction";

test("settings are written back as the config that they were read from", () => {
  const leaf = fc.oneof(
    fc.integer(),
    fc.boolean(),
    fc.constant(null),
    fc.constantFrom("fp8", "a: b", "007"),
    fc.array(fc.nat()),
  );
  const map = (value) =>
    fc.dictionary(fc.constantFrom("a", "b", "kv_config"), value, { minKeys: 1, noNullPrototype: true });
  fc.assert(
    fc.property(map(fc.oneof(leaf, map(fc.oneof(leaf, map(leaf))))), (config) => {
      expect(parse(settingsAsYaml(flattenSettings(config)))).toEqual(config);
    }),
    { seed: 16 },
  );
  expect(parse(settingsAsYaml({ a: "64", "a.b": "0.90" }))).toEqual({ a: 64, "a.b": 0.9 });
  expect(settingsAsYaml({})).toBeNull();
});

const run = { labels: {}, env: {}, test: null };
const server = (file: string, command: string) => ({ of: "server" as const, file, command, line: 1 });

test("the command nearest the results is given, and none from a log that has a whole sweep's", () => {
  const sweep = [server("all.log", "vllm serve a"), server("all.log", "vllm serve b")];
  const own = server("b/server.log", "vllm serve b");
  expect(chooseCommands(run, [...sweep, own])).toEqual({ commands: [own], notes: [] });
  expect(chooseCommands(run, sweep)).toEqual({
    commands: [],
    notes: [expect.stringMatching(/^all.log has 2 server commands/)],
  });
});

test("a posted command outranks the files, and a test's id is quoted for a shell", () => {
  const posted = {
    labels: { server_command: "./serve.sh", command: "./load.sh", team: "x" },
    env: {},
    test: "a.py::b[it's]",
  };
  expect(
    chooseCommands(posted, [server("a.log", "vllm serve a")]).commands.map(({ of, command }) => [of, command]),
  ).toEqual([
    ["server", "./serve.sh"],
    ["load", "./load.sh"],
    ["test", String.raw`pytest 'a.py::b[it'\''s]'`],
  ]);
});
