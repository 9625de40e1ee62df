/** Seeded random boards, for the laws that must hold on any. `STRESSBOARD_TEST_SEED` tries others. */

import fc from "fast-check";
import { CLEAN_LOG } from "../../lib/formats/testing/samples";
import type { Api } from "../support/api";
import { rounds } from "../support/rounds";

export const SEED = Number(process.env.STRESSBOARD_TEST_SEED ?? 14);
export const NIGHTS = 10;
export const FULL = 1000;
const HOUR_MS = 3_600_000;

export const sample = (arbitrary, all: number) => fc.sample(arbitrary, { seed: SEED, numRuns: rounds(all) });
export const query = (params) => new URLSearchParams(params).toString();

const weighted = (weights: Record<string, number>) =>
  fc.constantFrom(...Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name)));

export const results = weighted({
  fine: 1,
  slow: 1,
  errors: 1,
  crash: 1,
  "other crash": 1,
  invalid: 1,
  "low score": 1,
});
const usualResults = weighted({
  fine: 14,
  slow: 2,
  errors: 1,
  crash: 2,
  "other crash": 1,
  invalid: 1,
  "low score": 1,
  absent: 2,
});

export const cases = fc.record({
  hardware: fc.constantFrom("GB300", "B200", undefined),
  concurrency: fc.constantFrom(8, 64),
  scored: fc.boolean(),
});

export const teams = fc.array(
  fc.record({
    of: cases,
    /** The first nights pass in full, so that a later smoke run is known as one. */
    nights: fc
      .array(usualResults, { minLength: NIGHTS - 3, maxLength: NIGHTS - 3 })
      .map((rest) => ["fine", "fine", "fine", ...rest]),
    retry: fc.option(fc.nat(NIGHTS - 1), { freq: 2 }),
  }),
  { minLength: 3, maxLength: 4 },
);

/** Each team has its own models, builds and weeks, later than those of the one before. */
export function teamOf(number: number) {
  const timeOf = (night: number, hour = 0) =>
    new Date(Date.UTC(2025, 0, 1) + ((number * NIGHTS + night) * 24 + hour) * HOUR_MS).toISOString();
  const build = (night: number) => `team${number}-${night}`;
  const model = (index: number) => `team${number}-model${index}`;

  function run(index: number, { scored, ...of }, night: number, result: string, more = {}) {
    const errored = result === "errors" ? FULL / 2 : 0;
    const ok = result === "invalid" ? FULL * 0.8 : FULL - errored;
    const throughput = (result === "slow" ? 800 : 1000) + ((night * 7 + index) % 5);
    const value = result === "low score" ? 0.7 : 0.92;
    return {
      model: model(index),
      ...of,
      gpus: 8,
      isl: 1024,
      osl: 1024,
      test: `perf/test_serve.py::test_load[${model(index)}]`,
      build: build(night),
      startedAt: timeOf(night),
      requests: { planned: FULL, ok, errored, cancelled: 0 },
      metrics: { output_throughput: throughput, "tpot.p50": 20_000 / throughput },
      ...(scored && {
        accuracyThreshold: 0.9,
        scores: [{ task: "gsm8k", metric: "exact_match", value, stderr: 0.007, samples: 1319 }],
      }),
      ...(result.endsWith("crash") && { crash: result }),
      ...more,
    };
  }

  const runsOf = (team) =>
    team.flatMap(({ of, nights, retry }, index) => [
      ...nights.flatMap((result, night) => (result === "absent" ? [] : run(index, of, night, result))),
      ...(retry === null ? [] : [run(index, of, retry, "fine", { startedAt: timeOf(retry, 2) })]),
    ]);
  return { timeOf, build, model, run, runsOf };
}

const crashLog = (kind: string) =>
  `${CLEAN_LOG}[05/13/2026-21:00:01] [TRT-LLM] [E] Encountered an error in forward function: ${kind === "crash" ? "CUDA out of memory" : "an illegal memory access was encountered"}\n`;

/** Resolves to the runs, in no particular order. */
export async function postAll(api: Api, runs) {
  const plain = runs.filter(({ crash }) => !crash);
  const posted = plain.length > 0 ? await api.history(plain) : [];
  for (const { crash, ...run } of runs.filter(({ crash }) => crash))
    posted.push(...(await api.runs({ "run.json": JSON.stringify(run), "server.log": crashLog(crash) })));
  return posted;
}

/** Runs like a team's own that should count for nothing, each with any result, on any of its later nights. */
export const strays = fc.array(
  fc.record({
    kind: fc.constantFrom("excluded", "trial", "study", "bisect", "branch", "shortened"),
    index: fc.nat(2),
    night: fc.integer({ min: 3, max: NIGHTS + 3 }),
    hour: fc.constantFrom(-30, 1, 5, 60),
    result: results,
  }),
  { minLength: 12, maxLength: 16 },
);

export async function postStrays(api: Api, number: number, team, given) {
  const { run, timeOf } = teamOf(number);
  for (const [at, { kind, index, night, hour, result }] of given.entries()) {
    const more = {
      excluded: {},
      trial: { experiment: `trial-${number}`, arm: "control" },
      study: { study: `study-${number}` },
      bisect: { bisect: `regression-${number}` },
      branch: { branch: `pull/${at % 2}` },
      // A build's place is when it was first tested, by any run on its branch.
      shortened: {
        requests: { planned: 10, ok: 10, errored: 0, cancelled: 0 },
        startedAt: timeOf(night, Math.abs(hour)),
      },
    }[kind];
    const outcome = kind === "shortened" && result !== "slow" ? "fine" : result;
    const stray = run(index, team[index].of, night, outcome, {
      startedAt: timeOf(night, hour),
      labels: { stray: at },
      ...more,
    });
    const [{ id }] = await postAll(api, [stray]);
    if (kind === "excluded") await api.write("PUT", `/runs/${id}/exclusion`, { reason: "A bad node" });
  }
}
