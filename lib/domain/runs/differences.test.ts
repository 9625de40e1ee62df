import { expect, test } from "vitest";
import { differencesAmong } from "./differences";

function keysOf(runs: object[]) {
  const { differing, shared } = differencesAmong(runs);
  return [differing.map(({ key }) => key), shared.map(({ dimension, value }) => `${dimension.key}=${value}`)];
}

test("fields, labels and settings that differ are columns, with the load last, and the rest is shared", () => {
  const run = {
    model: "m",
    gpus: 4,
    concurrency: 8,
    isl: null,
    labels: { router: "kv" },
    profile: { "kv.dtype": "fp8" },
  };
  expect(keysOf([run, { ...run, concurrency: 16, gpus: 8, labels: { router: "random" } }])).toEqual([
    ["gpus", "label.router", "concurrency"],
    ["model=m", "profile.kv.dtype=fp8"],
  ]);
});

test("a value that one run lacks is a difference, and a number written as text is none", () => {
  expect(keysOf([{ hardware: "B200", env: { n: 8 } }, { env: { n: "8" } }])).toEqual([["hardware"], ["env.n=8"]]);
});

test("one run shares everything, and no runs share nothing", () => {
  expect(keysOf([{ model: "m", streaming: false }])).toEqual([[], ["model=m", "streaming=false"]]);
  expect(keysOf([])).toEqual([[], []]);
});

test("a variant that only spells out labels is no column, unless it says more than they do", () => {
  const run = (tp: number, more = "") => ({ variant: `tp=${tp}${more}`, labels: { tp } });
  expect(keysOf([run(2), run(4)])).toEqual([["label.tp"], []]);
  expect(keysOf([run(2), run(2, " eager")])).toEqual([["variant"], ["label.tp=2"]]);
});
