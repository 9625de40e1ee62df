import { describe, expect, test } from "vitest";
import { randomFor } from "@/lib/cli/demo/random";
import type { Cause } from "@/lib/domain/explanation/causes";
import { type ExplainedRun, explanationSchema } from "@/lib/domain/explanation/explanation";
import type { Silence } from "@/lib/domain/explanation/silence";
import { explain } from "./explain";
import { type Served, served } from "./testing/runs";

const between = (base: Served, head: Served, regressed?: string[]) =>
  explain({ base: served(base), head: served(head) }, regressed);
const hits = (rate: number) => ({ prefix_cache_hit_rate: rate });
const accepted = (length: number) => ({ speculation_accept_length: length });
const CLIENT = { server: false };
const PREEMPTING = { "server_kv_use.max": 1, server_preemptions: 300 };

test("the answer names the queue, what held, and the setting", () => {
  const base = served(
    { queue: 0 },
    { concurrency: 4, profile: { max_batch_size: 4, port: 1 }, commit: "a".repeat(40) },
  );
  const head = served(
    { queue: 6615, metrics: { "server_running.max": 1 } },
    { concurrency: 4, profile: { max_batch_size: 1, port: 2 }, commit: "b".repeat(40) },
  );
  const { summary, split, differences, evidence } = explain({ base, head });
  expect(summary).toBe(
    "Requests waited longer: the queue held 3 on average, against 0. The server ran at most 1 at once, against 4. Prefill and decode did not slow down. max_batch_size went from 4 to 1.",
  );
  expect(split?.parts).toEqual([
    { phase: "queueing", base: 0, head: 6615 },
    { phase: "prefill", base: 205, head: 205 },
    { phase: "decode", base: 2000, head: 2000 },
  ]);
  expect(differences.map(({ key }) => key)).toEqual(["profile.max_batch_size", "commit"]);
  expect(evidence).toContain("The commit went from aaaaaaaaa to bbbbbbbbb.");
});

describe("the cause", () => {
  const CASES: [string, Cause, Served, Served][] = [
    ["a longer queue alone", "queueing", {}, { queue: 900 }],
    ["a slower prefill", "prefill", {}, { prefill: 400 }],
    ["a slower prefill that backs up a far longer queue", "prefill", {}, { prefill: 500, queue: 4000 }],
    ["a slower decode", "decode", {}, { token: 11 }],
    ["a slower decode that backs up a far longer queue", "decode", {}, { token: 14, queue: 20_000 }],
    ["a slower decode, seen by the client alone", "decode", CLIENT, { ...CLIENT, token: 13, prefill: 260 }],
    ["a later first token, seen by the client alone", "unknown", CLIENT, { ...CLIENT, queue: 900 }],
    ["a later first token, with server metrics on one side", "unknown", {}, { ...CLIENT, queue: 900 }],
    ["time in neither the queue nor prefill", "unknown", {}, { outside: 500 }],
    [
      "prefills that interrupt decode",
      "prefill",
      { metrics: { "chunk_latency.p50": 9, "chunk_latency.mean": 10 } },
      { prefill: 600, token: 16, metrics: { "chunk_latency.p50": 9, "chunk_latency.mean": 16 } },
    ],
    [
      "a few late first tokens",
      "unknown",
      { metrics: { "ttft.p50": 200 } },
      { prefill: 500, metrics: { "ttft.p50": 202 } },
    ],
    ["a tail alone", "unknown", { metrics: { "ttft.p99": 400 } }, { metrics: { "ttft.p99": 900 } }],
    ["throughput alone", "unknown", {}, { metrics: { output_throughput: 3000 } }],
    ["lost cache hits", "prefix-cache", { metrics: hits(0.8) }, { prefill: 600, queue: 300, metrics: hits(0.3) }],
    ["lost cache hits that cost nothing", "none", { metrics: hits(0.8) }, { metrics: hits(0) }],
    ["a few lost hits beside a slow prefill", "prefill", { metrics: hits(0.5) }, { prefill: 900, metrics: hits(0.38) }],
    [
      "lost hits beside a slow decode",
      "decode",
      { metrics: hits(0.5) },
      { token: 30, prefill: 260, metrics: hits(0.3) },
    ],
    ["fewer accepted drafts", "speculation", { metrics: accepted(3) }, { token: 15, metrics: accepted(2) }],
    ["speculation turned off", "speculation", { metrics: accepted(2.5) }, { token: 20 }],
    ["as many accepted drafts, more slowly", "decode", { metrics: accepted(3) }, { token: 20, metrics: accepted(2.8) }],
    ["preemptions", "kv-pressure", {}, { token: 13, queue: 500, metrics: PREEMPTING }],
    ["preemptions on both sides", "decode", { metrics: PREEMPTING }, { token: 13, metrics: PREEMPTING }],
    ["three preemptions", "decode", {}, { token: 15, metrics: { server_preemptions: 3 } }],
    [
      "a full cache that admits fewer requests",
      "kv-pressure",
      {},
      { queue: 900, metrics: { "server_kv_use.max": 0.99, "server_running.max": 40 } },
    ],
    [
      "a full cache that evicts prefixes",
      "kv-pressure",
      { metrics: hits(0.8) },
      { prefill: 500, metrics: { ...PREEMPTING, ...hits(0.4) } },
    ],
    [
      "unshared prefixes that fill the cache",
      "prefix-cache",
      { metrics: hits(0.8) },
      { prefill: 900, metrics: { ...PREEMPTING, ...hits(0) } },
    ],
    ["longer outputs that fill the cache", "workload", {}, { outputs: 400, queue: 900, metrics: PREEMPTING }],
    ["slightly longer outputs beside a slow decode", "decode", {}, { outputs: 215, token: 20 }],
    ["longer inputs", "workload", {}, { prefill: 400, metrics: { "input_tokens.mean": 2000 } }],
    [
      "another mix of inputs",
      "workload",
      { metrics: { "input_tokens.p90": 1000 } },
      { queue: 200, metrics: { "input_tokens.p90": 3000 } },
    ],
    ["a larger batch at no cost to the whole", "none", { queue: 1000 }, { token: 14 }],
    ["three percent", "none", {}, { token: 10.3 }],
  ];
  test.each(CASES)("of %s is %s", (_name, cause, base, head) => expect(between(base, head).cause).toBe(cause));

  test("of another load is the workload, unless a lighter one got slower", () => {
    const at = (concurrency: number, token: number): Cause =>
      explain({ base: served(), head: served({ token }, { concurrency }) }).cause;
    expect([at(128, 14), at(32, 8), at(56, 30)]).toEqual(["workload", "workload", "decode"]);
  });

  test("of many errors is the workload, and a stray error is chance", () => {
    const withErrors = (ok: number, errored: number): ExplainedRun =>
      served({}, { requests: { planned: ok + errored, ok, errored, cancelled: 0, missing: 0 } });
    expect(explain({ base: withErrors(2000, 0), head: withErrors(1800, 200) })).toMatchObject({
      cause: "workload",
      summary: "200 of 2,000 requests (10%) failed or were cancelled, against 0 of 2,000.",
    });
    expect(explain({ base: withErrors(24, 0), head: withErrors(22, 2) }).cause).toBe("none");
  });

  test("of a table's row is read from its medians", () => {
    const row = (first: number, pace: number) =>
      served({}, { metrics: { "ttft.p50": first, "tpot.p50": pace }, osl: null });
    const of = (first: number, pace: number): Cause => explain({ base: row(100, 20), head: row(first, pace) }).cause;
    expect([of(100, 24), of(125, 25), of(300, 22)]).toEqual(["decode", "decode", "unknown"]);
  });

  test("is found without streaming, from the server's own times", () => {
    const unstreamed = (given: Served): ExplainedRun => {
      const run = served(given);
      return { ...run, metrics: Object.fromEntries(Object.entries(run.metrics).filter(([key]) => !/^t/.test(key))) };
    };
    const of = (head: Served) => explain({ base: unstreamed({ server: head.server }), head: unstreamed(head) });
    expect([of({ queue: 900 }).cause, of({ token: 12 }).cause]).toEqual(["queueing", "decode"]);
    const blind = of({ ...CLIENT, token: 12 });
    expect(blind).toMatchObject({ cause: "unknown", split: null });
    expect(blind.evidence.join(" ")).toContain("--streaming");
  });
});

describe("a stall", () => {
  const silence = (seconds: number, more: Partial<Silence> = {}): Silence => ({
    ...{ from: 100, seconds, inFlight: 64, answering: 64, finished: 500 },
    ...more,
  });
  const usual = [2, 2, 2, 2].map((seconds) => silence(seconds));
  const withSilences = (given: Served, first: Silence[], base: Served = {}) =>
    explain({ base: served(base, { silences: usual }), head: served(given, { silences: [...first, ...usual] }) });
  const delayed = { prefill: 500, metrics: { "e2e.p25": 2100 } };

  test("is the cause where the other requests are as fast as before", () => {
    expect(withSilences(delayed, [silence(80)])).toMatchObject({
      cause: "stall",
      summary:
        "The server stalled 1 min 40 s into the load: for 80 s no answer began or ended, with 64 requests in flight. Up to 2 s is usual.",
    });
  });

  test("is only evidence where it is short, and all requests are slower", () => {
    const { cause, claims } = withSilences({ token: 13 }, [silence(8)]);
    expect(cause).toBe("decode");
    expect(claims.map(({ topic }) => topic)).toContain("stall");
  });

  test("is not a cold start, nor a silence that recurs", () => {
    expect(withSilences({}, [silence(80, { finished: 0 })]).cause).toBe("none");
    expect(withSilences({ token: 40 }, [silence(8), silence(8), silence(8)]).cause).toBe("decode");
  });

  test("that is no longer than a batch's answers shows where no answer was under way", () => {
    const first = (max: number) => ({ metrics: { "ttft.p50": 200, "ttft.max": max, duration: 20 } });
    expect(withSilences(first(2200), [silence(2.2, { answering: 0 })], first(300)).cause).toBe("stall");
  });
});

test("a regression that is known is explained, however small", () => {
  expect(between({}, { token: 10.3 }, ["tpot.mean"]).cause).toBe("decode");
  const judged = (basis: number): Cause => {
    const judgement = { metric: "tpot.mean", status: "regressed", value: 10.3, reference: 10, change: 0.03 } as const;
    const judgements = [{ ...judgement, limit: 0.025, basis, explanation: "" }];
    return explain({ base: served(), head: served({ token: 10.3 }, { judgements }) }).cause;
  };
  expect([judged(1), judged(10)]).toEqual(["none", "decode"]);
});

test("what would tell queueing from prefill is named, for the run's own engine", () => {
  const head = served({ ...CLIENT, queue: 900 }, { framework: "sglang" });
  const { summary, evidence } = explain({ base: served(), head });
  expect(summary).toContain("The files cannot tell queueing from prefill.");
  expect(evidence.join(" ")).toMatch(/The head has no server metrics.*--enable-metrics.*--server-metrics/);
});

test("missing numbers, and those of a load that broke, prove nothing", () => {
  expect(explain({ base: served(), head: served({}, { metrics: {} }) }).cause).toBe("unknown");
  const gates = [{ name: "logs", status: "fail", value: null, limit: null, reason: "" } as const];
  const crashed = served({}, { verdict: "fail", gates, summary: "The server crashed" });
  expect(explain({ base: served(), head: crashed }).summary).toContain("The server crashed.");
});

describe("the sweep", () => {
  const point = (build: string, token: number, fields: Partial<ExplainedRun>): ExplainedRun =>
    served({ token }, { build, startedAt: "2026-01-01T00:00:00.000Z", ...fields });
  /** The first of the points is explained. */
  function across(points: [Partial<ExplainedRun>, number][], others: ExplainedRun[] = []) {
    const [bases, heads] = [
      points.map(([fields]) => point("good", 10, fields)),
      points.map(([fields, token]) => point("bad", token, fields)),
    ];
    const sides = { base: bases[0] ?? served(), head: heads[0] ?? served() };
    const { summary, claims } = explain(sides, [], [...bases, ...heads, ...others]);
    return { summary, said: claims.filter(({ topic }) => topic === "sweep").map(({ text }) => text) };
  }

  test("tells a slowdown at high concurrency and on one hardware", () => {
    const { summary, said } = across([
      [{ concurrency: 64 }, 12],
      [{ concurrency: 4 }, 10],
      [{ concurrency: 256 }, 13],
      [{ concurrency: 64, hardware: "H200", gpus: 8 }, 10.1],
    ]);
    expect(said).toEqual([
      "TPOT mean is worse only at concurrency 64 (+20.0%) and 256 (+30.0%), and not at concurrency 4 (0.0%).",
      "TPOT mean is worse only on GB300 (+20.0%), and not on H200 (+1.0%).",
    ]);
    expect(summary).toContain("It shows only at concurrency 64 and 256, and only on GB300.");
  });

  test("tells long inputs, and one node", () => {
    expect(
      across([
        [{ isl: 8192 }, 12],
        [{ isl: 128 }, 10],
      ]).summary,
    ).toContain("only with inputs of 8192 tokens");
    const nodes = across([
      [{ labels: { node: "n7" } }, 12],
      [{ labels: { node: "n1" } }, 10],
    ]);
    expect(nodes.summary).toContain("only on node n7");
  });

  test("claims no pattern where all is slower, or slower points and steady ones alternate", () => {
    const along = (...tokens: number[]) => across(tokens.map((token, at) => [{ concurrency: 2 ** at }, token]));
    expect(along(12, 11).said).toEqual(["TPOT mean is worse at concurrency 1 (+20.0%) and 2 (+10.0%) alike."]);
    expect(along(12, 10, 12).summary).not.toContain("only");
  });

  test("leaves out runs of another branch, week, deployment or settings, and trials", () => {
    const unlike = [
      { branch: "pr-1" },
      { startedAt: "2026-02-01T00:00:00.000Z" },
      { precision: "fp4" },
      { profile: { tp: 2 } },
      { experiment: "trial" },
    ];
    const others = unlike.flatMap((fields) =>
      ["good", "bad"].map((build) => point(build, 10, { concurrency: 4, ...fields })),
    );
    expect(across([[{ concurrency: 64 }, 12]], others).said).toEqual([]);
  });
});

describe("on seeded random runs", () => {
  const randomRun = (name: string): Required<Omit<Served, "metrics" | "outputs">> => {
    const { next } = randomFor(name);
    const spread = (least: number, most: number): number => least * (most / least) ** next();
    return {
      queue: spread(0.1, 5000),
      prefill: spread(20, 2000),
      token: spread(2, 80),
      outside: 2,
      server: next() < 0.7,
    };
  };
  const seeds = Array.from({ length: 100 }, (_, seed) => seed);

  test("a run that is faster in every part is no slower, and the parts add up to a request", () => {
    for (const seed of seeds) {
      const base = randomRun(`faster ${seed}`);
      const { next } = randomFor(`by ${seed}`);
      const head = { ...base, queue: base.queue * next(), prefill: base.prefill * next(), token: base.token * next() };
      const { cause, split } = between(base, head);
      expect(cause, `seed ${seed}`).toBe("none");
      const total = split?.parts.reduce((sum, part) => sum + part.head, 0);
      expect(total).toBeCloseTo(served(head).metrics["e2e.mean"] ?? 0);
    }
  });

  test("the one part that got slower is named, or none is", () => {
    for (const seed of seeds) {
      const base = randomRun(`slower ${seed}`);
      const first = base.queue + base.prefill;
      expect(between(base, { ...base, token: base.token * 1.5 }).cause, `seed ${seed}`).toBe("decode");
      const causes = [{ queue: base.queue + first }, { prefill: base.prefill + first }].map(
        (slower) => between(base, { ...base, ...slower }).cause,
      );
      expect(causes, `seed ${seed}`).toEqual(base.server ? ["queueing", "prefill"] : ["unknown", "unknown"]);
    }
  });

  test("whichever metrics are missing or zero, the answer is well formed", () => {
    for (const seed of seeds) {
      const { next } = randomFor(`missing ${seed}`);
      const thinned = (name: string): ExplainedRun => {
        const run = served({ ...randomRun(name), metrics: { ...hits(next()), ...accepted(1 + next()) } });
        const kept = Object.entries(run.metrics).filter(() => next() < 0.85);
        return { ...run, metrics: Object.fromEntries(kept.map(([key, value]) => [key, next() < 0.1 ? 0 : value])) };
      };
      const answer = explain({ base: thinned(`base ${seed}`), head: thinned(`head ${seed}`) });
      expect(explanationSchema.safeParse({ ...answer, commitRange: null }).error, `seed ${seed}`).toBeUndefined();
      expect([answer.summary, ...answer.evidence].join(" "), `seed ${seed}`).not.toMatch(
        /NaN|Infinity|∞|undefined|null/,
      );
    }
  });
});
