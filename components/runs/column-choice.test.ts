import { expect, test } from "vitest";
import { shownColumns, spelt } from "./column-choice";
import { keysOf, readAddress } from "./runs-address";

const read = (query: string) => readAddress(Object.fromEntries(new URLSearchParams(query)));
const usual = { differing: ["hardware", "gpus"], alsoDiffering: [], figures: ["ttft.p50"], shared: {} };
const listing = { items: [], usual };

test.each([
  ["", "hardware,gpus,ttft.p50"],
  ["ttft.p99=..9&sort=label.team", "hardware,gpus,ttft.p50,ttft.p99,label.team"],
  ["columns=goodput,differing,gpus", "goodput,hardware,gpus"],
  ["columns=model,build,speed", "build"],
  ["columns=none&sort=model", ""],
])("%j shows %j", (query, keys) => {
  expect(keysOf(shownColumns(read(query), listing))).toBe(keys);
});

test("a list of mostly failed runs leads with their reasons", () => {
  expect(shownColumns(read(""), { usual, items: [{ verdict: "fail" }] })[0].key).toBe("summary");
});

test.each([
  ["hardware,gpus,ttft.p50,goodput", "differing,ttft.p50,goodput"],
  ["hardware,gpus", "differing"],
  ["gpus,ttft.p50", "gpus,ttft.p50"],
  ["", "none"],
])("choosing %j writes %j", (wanted, columns) => {
  expect(spelt(wanted.split(",").filter(Boolean), read(""), listing)).toBe(columns);
});
