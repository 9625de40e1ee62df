import { expect, test } from "vitest";
import { readAddress } from "./runs-address";

const read = (query: string) => readAddress(Object.fromEntries(new URLSearchParams(query)));

test.each([
  ["gpus=8", ["GPUs 8"]],
  ["ttft.p99=..2000.04", ["TTFT p99 ≤ 2,000.04 ms"]],
  ["gpus=4..8&output_throughput=0..", ["GPUs 4 to 8", "Output throughput ≥ 0 tokens/s"]],
  ["label.team=x&profile.tp=4..", ["Label team = x", "Setting tp ≥ 4"]],
  ["streaming=false&isl=1024", ["Streaming: no", "ISL 1,024 tokens"]],
  ["without=hardware,gpus,excluded", ["GPUs not set", "Not excluded"]],
  ["countsFor=tally", ["No excluded, trial, study, bisection, shortened or other-branch runs"]],
  ["countsFor=chart", ["No excluded, trial, study or bisection runs, main only"]],
  [
    "countsFor=chart&branchRole=main,release",
    ["No excluded, trial, study or bisection runs", "On main or a release branch"],
  ],
  ["from=2026-01-01T04:30:00.000Z", ["From 2026-01-01 04:30 UTC"]],
  ["model=Qwen&from=2026-01-01&sort=gpus", []],
])("%s is shown in words", (query, labels) => {
  expect(read(query).chips.map(({ label }) => label)).toEqual(labels);
});

test("a parameter that filters nothing is named, and is not counted as a filter", () => {
  expect(read("gpu=8&constructor=1")).toMatchObject({ ignored: ["gpu", "constructor"], filterNames: [], chips: [] });
});

test("a length that is not set asks for the runs without one", () => {
  expect(read("lengths=8192/?&without=build").filters).toEqual({ isl: "8192", without: "build,osl" });
});
