import fc from "fast-check";
import { expect, test } from "vitest";
import { exploreQuerySchema } from "@/lib/domain/explore/explore";
import { pathPartsOf } from "@/lib/domain/ingest/path-parts";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { profileKey } from "@/lib/domain/runs/serving-settings";
import { explore } from "./explore";

let made = 0;
const SEED = { seed: 16, numRuns: 25 };

/** A run as the store gives it. Each is received a minute after the last. */
function run(profile, throughput, { source = null, ttft = 100, metrics = {}, ...more }: Record<string, unknown> = {}) {
  const fields = {
    ...Object.fromEntries(CASE_FIELDS.map((name) => [name, null])),
    ...{ kind: "perf", model: "Qwen3-8B", isl: 1024, osl: 128, concurrency: 32, study: "tuning", labels: {}, env: {} },
    ...more,
  };
  const pathParts = Object.fromEntries(pathPartsOf(source ?? "", fields).map((part, at) => [at + 1, part]));
  const time = new Date(Date.UTC(2026, 0, 1, 0, made)).toISOString();
  return {
    ...{ id: `run-${made++}`, source, pathParts, profile, profileKey: profileKey(profile) },
    ...{ caseId: JSON.stringify([CASE_FIELDS.map((name) => fields[name]), pathParts, fields.labels, fields.study]) },
    ...{ verdict: "pass", branch: "main", branchRole: "main", startedAt: time, receivedAt: time },
    metrics: { output_throughput: throughput, "ttft.p99": ttft, "user_throughput.p50": 1e5 / throughput, ...metrics },
    ...fields,
  };
}

const ask = (runs, query = {}) => explore(runs, exploreQuerySchema.parse(query));
const findings = (runs) => Object.fromEntries(ask(runs).effects.map(({ key, finding }) => [key, finding]));
const grid = (levels: Record<string, unknown[]>) =>
  Object.entries(levels).reduce(
    (all, [key, values]) => all.flatMap((each) => values.map((value) => ({ ...each, [key]: value }))),
    [{}],
  );

test("a point is the median of its repeats, however a setting is spelt, and group has just the names of by", () => {
  const runs = [run({ bs: 64 }, 100), run({ bs: "64" }, 130), run({ bs: 64 }, 110), run({ bs: 128 }, 120)];
  const { points, best } = ask(runs, { x: "profile.bs", y: "output_throughput", by: "model,ttft.p99" });
  expect(points.map(({ x, y, runIds }) => [x, y, runIds.length])).toEqual([
    [128, 120, 1],
    [64, 110, 3],
  ]);
  expect(points[1].measures.output_throughput).toEqual({ median: 110, least: 100, most: 130 });
  expect(best.group).toEqual({ model: "Qwen3-8B", "ttft.p99": 100 });
});

test("runs that differ in a build or a variable are apart, and those that differ in a host or a repeat's number are not", () => {
  const count = (a, b) => ask([run({}, 1, a), run({}, 2, b)]).points.length;
  expect(count({ build: "0.11" }, { build: "0.12" })).toBe(2);
  expect(count({ env: { NCCL_ALGO: "ring" } }, { env: { NCCL_ALGO: "tree" } })).toBe(2);
  expect(count({ env: { SLURM_JOB_ID: 1, hostname: "a" } }, { env: { SLURM_JOB_ID: 2, hostname: "b" } })).toBe(1);
  expect(count({ source: "bs8/run_1" }, { source: "bs8/run_2" })).toBe(1);
  expect(count({ source: "bs8" }, { source: "bs8_rerun" })).toBe(1);
  expect(count({ source: "ray" }, { source: "vllm" })).toBe(2);
});

test("a value at its limit meets it, and one that any repeat lacks does not", () => {
  const runs = [
    run({ bs: 1 }, 100, { ttft: 2000 }),
    run({ bs: 2 }, 200, { ttft: 2001 }),
    run({ bs: 3 }, 300, { ttft: null }),
  ];
  const found = ask([...runs, run({ bs: 4 }, 400), run({ bs: 4 }, 400, { ttft: null })], {
    limits: { "max.ttft.p99": "2000" },
  });
  expect(found.points.map(({ y, meets }) => [y, meets])).toEqual([
    [100, true],
    [400, false],
    [300, false],
    [200, false],
  ]);
  expect(found.warnings).toContain("2 of 4 configurations lack TTFT p99, and so cannot meet its limit.");
  const none = ask(runs, { limits: { "max.ttft.p99": "1999.5" } });
  expect([none.best, none.summary, none.notes]).toEqual([
    null,
    "No configuration meets TTFT p99 ≤ 1,999.5 ms",
    ["The nearest is bs 1, with TTFT p99 at 2,000 ms."],
  ]);
});

test("the best of a latency is the lowest, and a metric with no direction has none until one is given", () => {
  const runs = [1, 2].map((bs) => run({ bs }, bs, { ttft: bs, metrics: { gpu_power: 100 * bs } }));
  expect(ask(runs, { y: "ttft.p99" }).best.y).toBe(1);
  expect(ask(runs, { y: "gpu_power" }).best).toBeNull();
  expect(ask(runs, { y: "gpu_power", better: "lower" }).best.y).toBe(100);
});

test("a repeat that changes the winner is said to have, even after later posts", () => {
  const runs = [run({ bs: 8 }, 100), run({ bs: 16 }, 110)];
  expect(ask(runs).notes.join()).not.toMatch(/Until/);
  const later = [...runs, run({ bs: 16 }, 80), run({ bs: 4 }, 10), run({ bs: 4 }, 11)];
  expect(ask(later).best.values).toEqual({ "profile.bs": 8 });
  expect(ask(later).notes).toEqual([
    expect.stringMatching(/^Until a repeat .* the best was bs 16\.$/),
    expect.stringMatching(/too close to call/),
  ]);
});

test("a winner's failed repeats are told, and so is a repeat that is past a limit", () => {
  const runs = [1900, 1950, 2100].map((ttft) => run({ bs: 8 }, 100, { ttft }));
  expect(
    ask([...runs, run({ bs: 8 }, 900, { verdict: "fail" })], { limits: { "max.ttft.p99": "2000" } }).notes.slice(0, 2),
  ).toEqual([
    "Of its 4 runs, 1 failed or was invalid.",
    "Its median meets TTFT p99 ≤ 2,000 ms, but not every repeat does.",
  ]);
});

test("a configuration whose every run failed is drawn apart, and is no point", () => {
  const found = ask([
    run({ bs: 8 }, 100),
    run({ bs: 16 }, 110),
    run({ bs: 32 }, 900, { verdict: "fail" }),
    run({ bs: 64 }, 950, { verdict: "invalid" }),
  ]);
  expect([found.best.x, found.points.length, found.leftOut.length]).toEqual([16, 2, 2]);
  expect(found.failedPoints).toMatchObject([{ x: 32, y: 900, meets: false }]);
});

test("outside a study, trials and other branches count only when asked for", () => {
  const [main, branch, trial] = [{}, { branch: "pr", branchRole: "other" }, { experiment: "e", arm: "control" }].map(
    (more, at) => run({}, 100 + at, { study: null, ...more }),
  );
  const runs = [main, branch, trial];
  expect(ask(runs).leftOut.map(({ reason }) => reason)).toEqual(["other-branch", "trial"]);
  expect(ask(runs, { by: "branch" }).best.runIds).toEqual([branch.id]);
  expect(ask([trial], { experiment: "e" }).best.runIds).toEqual([trial.id]);
});

test("an effect is read from pairs that differ in that setting alone, whatever the folders are called", () => {
  const runs = grid({ bs: [32, 64, 128], kv: ["auto", "fp8"], idle: [false, true], mixed: ["a", "b"] }).map(
    (profile, at) => {
      const { bs, kv, mixed } = profile;
      const speed = bs * (kv === "fp8" ? 1.5 : 1) * (mixed === "a" ? 1 : bs === 32 ? 0.8 : 1.1);
      return run(profile, speed, { source: `cfg${at + 5}`, labels: { name: `t${at}x` } });
    },
  );
  const { effects, varies } = ask(runs);
  expect(varies).toEqual(["profile.bs", "profile.idle", "profile.kv", "profile.mixed"]);
  expect(findings(runs)).toEqual({
    "profile.bs": "matters",
    "profile.kv": "matters",
    "profile.mixed": "depends",
    "profile.idle": "no-clear-effect",
  });
  expect(effects[1].contrast).toMatchObject({ from: "auto", to: "fp8", pairs: 12, change: expect.closeTo(0.5) });
  expect(effects[0].contrast).toMatchObject({ from: 32, to: 128, pairs: 8 });
});

test("the choices that names spell out are dimensions, whose keys outlast a change in the options", () => {
  const named = (engines: string[]) =>
    grid({ mode: ["agg", "disagg-router"], engine: engines }).map(({ mode, engine }, at) =>
      run({}, 100 * (at + 1), { source: `qwen-${mode}-${engine}` }),
    );
  expect(ask(named(["vllm", "sglang"])).varies).toEqual(["path.agg|disagg-router", "path.sglang|vllm"]);
  const xOf = (engines: string[]) => ask(named(engines), { x: "path.sglang|vllm" }).categories.x;
  expect([xOf(["vllm"]), xOf(["vllm", "trtllm", "sglang"])]).toEqual([["vllm"], ["sglang", "trtllm", "vllm"]]);
  const sweep = Array.from({ length: 20 }, (_, at) => run({}, at + 1, { concurrency: at + 1 }));
  expect(ask([...sweep, run({}, 50, { concurrency: 1, source: "patched" })]).summary).toMatch(
    /^patched · concurrency 1 has/,
  );
});

test("it cannot tell settings that change together, those with no pair, or a gap that repeats span", () => {
  const together = [1, 2, 3].map((at) => run({ bs: at, tokens: at * 1000 }, at));
  expect(ask(together).effects).toMatchObject([
    { key: "profile.bs", with: ["profile.tokens"], finding: "cannot-tell" },
  ]);
  const scattered = [
    [1, 1, 1],
    [1, 2, 2],
    [2, 1, 2],
    [2, 2, 1],
  ].map(([a, b, c], at) => run({ a, b, c }, 100 * (at + 1)));
  expect(ask(scattered).effects.map(({ finding, contrast }) => [finding, contrast])).toEqual(
    Array(3).fill(["cannot-tell", null]),
  );
  const noisy = [90, 110, 100, 120].map((speed, at) => run({ bs: at >> 1 }, speed));
  expect(findings(noisy)).toEqual({ "profile.bs": "cannot-tell" });
});

test("it opens on the load for a sweep, a panel for each workload, and the trade-off for a tuning study", () => {
  const sweep = (more = {}) =>
    grid({ concurrency: [1, 8], framework: ["vllm", "sglang"] }).map((each) =>
      run({}, each.concurrency, { ...each, ...more }),
    );
  expect(ask(sweep()).view).toEqual({
    x: "concurrency",
    y: "output_throughput",
    color: ["framework"],
    facet: [],
    better: "higher",
  });
  const two = ask([...sweep(), ...sweep({ isl: 8192 })]);
  expect([two.panels, two.points.filter(({ leads }) => leads).length]).toEqual([["ISL 1024", "ISL 8192"], 2]);
  expect(ask([...sweep(), ...sweep({ isl: 8192 })], { facet: "none", color: "none" }).warnings).toEqual([
    expect.stringMatching(/differ in ISL/),
  ]);
  const tuning = grid({ a: [1, 2], b: [1, 2], c: [1, 2] }).map((profile) => run(profile, profile.b * 100 + profile.a));
  expect(ask(tuning).view).toMatchObject({ x: "user_throughput.p50", color: ["profile.b"] });
  expect(ask([2, 4].map((gpus) => run({}, gpus, { gpus, topology: `tp${gpus}` }))).view).toMatchObject({
    x: "gpus",
    y: "output_throughput_per_gpu",
  });
});

const someRuns = fc.array(
  fc.record({
    bs: fc.integer({ min: 1, max: 4 }),
    kv: fc.boolean(),
    speed: fc.integer({ min: 1, max: 30 }),
    ttft: fc.option(fc.integer({ min: 1, max: 30 })),
    standing: fc.constantFrom(
      {},
      {},
      {},
      { verdict: "fail" },
      { verdict: "invalid" },
      { excluded: "bad node" },
      { cutDown: "smoke" },
    ),
  }),
  { maxLength: 30 },
);

test("every run is in one point or left out, and neither order nor runs that do not count move the best or the frontier", () => {
  fc.assert(
    fc.property(someRuns, (given) => {
      const runs = given.map(({ bs, kv, speed, ttft, standing }) => run({ bs, kv }, speed, { ttft, ...standing }));
      const query = { x: "ttft.p99", y: "output_throughput", limits: { "max.ttft.p99": "20" } };
      const { points, best, leftOut } = ask(runs, query);
      expect([...points.flatMap(({ runIds }) => runIds), ...leftOut.map(({ id }) => id)].sort()).toEqual(
        runs.map(({ id }) => id).sort(),
      );
      const meeting = points.filter(({ meets }) => meets);
      expect(best?.y).toBe(meeting.length > 0 ? Math.max(...meeting.map(({ y }) => y)) : undefined);
      for (const point of meeting) {
        const isBeaten = meeting.some(({ x, y }) => x <= point.x && y >= point.y && (x < point.x || y > point.y));
        expect(isBeaten).toBe(!meeting.some(({ x, y, onFrontier }) => onFrontier && x === point.x && y === point.y));
      }
      const counted = runs.filter((_, at) => Object.keys(given[at].standing).length === 0);
      expect(ask(counted, query).best?.runIds).toEqual(best?.runIds);
      expect(ask(runs.toReversed(), query).best?.y).toEqual(best?.y);
    }),
    SEED,
  );
});

test("noise of 2% never makes an idle setting matter, nor hides one that gives 20%", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -20, max: 20 }), { minLength: 30, maxLength: 30 }), (noise) => {
      const runs = grid({ real: [0, 1], idle: [1, 2, 3, 4, 5], other: [1, 2, 3] }).map((profile, at) =>
        run(profile, (1000 + noise[at]) * (1 + 0.2 * profile.real) * profile.other),
      );
      expect(findings(runs)["profile.real"]).toBe("matters");
      expect(findings(runs)["profile.idle"]).not.toBe("matters");
    }),
    SEED,
  );
});
