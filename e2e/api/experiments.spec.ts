import { resultOf } from "../support/command";
import { closedLoop, gsm8kTable, junit, records } from "../support/harness";
import { expect, test } from "../support/test";

const ID =
  "disaggregated/test_disaggregated.py::test_disaggregated_stress_test[input8k-output1k-conc512-ab_model_stress]";
const READY = "INFO:     Application startup complete.\n";
const dying = (cause: string) =>
  `${READY}[05/13/2026-21:26:17] [TRT-LLM] [E] Encountered an error in forward function: ${cause}\n`;
const [OOM, ILLEGAL] = ["CUDA out of memory", "an illegal memory access was encountered"];

/** With a cause it fails, and leaves no score. */
function trial(cause?: string, { recorded = 40, without = "", ...fields } = {}) {
  const files = {
    "benchmark-results/profile_export.jsonl": records(closedLoop(recorded, 4)),
    "worker_ctx_0.log": READY,
    "worker_gen_0.log": cause ? dying(cause) : READY,
    "disagg_server.log": READY,
    "junit.xml": junit(ID, { failure: cause ? "AssertionError" : "" }),
    ...(cause ? {} : { "eval.txt": gsm8kTable(0.9) }),
  };
  delete files[without];
  return { files, fields };
}

const ABBA = ["control", "treatment", "treatment", "control"];
const [pass, fail] = [trial(), trial(OOM)];
const fixed = (fields = {}) => trial(undefined, fields);
const wheel = (sha: string, cause?: string) => trial(cause, { "env.wheel_sha256": sha, varies: "env.wheel_sha256" });

const STORIES: [string, ReturnType<typeof trial>[], string, RegExp][] = [
  ["the control always fails", [fail, pass, pass, fail], "effect-supported", /control always failed/],
  ["the treatment always fails", [pass, fail, fail, pass], "effect-supported", /treatment always failed/],
  [
    "only what varies differs",
    [wheel("a", OOM), wheel("b"), wheel("b"), wheel("a", OOM)],
    "effect-supported",
    /same cause/,
  ],
  ["all pass", [pass, pass, pass, pass], "not-reproduced", /not reproduced/],
  ["all fail alike", [fail, fail, fail, fail], "no-effect", /for the same cause/],
  [
    "all fail differently",
    [fail, trial(ILLEGAL), trial(ILLEGAL), fail],
    "no-effect",
    /different causes.*trials 2 and 3/,
  ],
  ["the control is flaky", [fail, pass, pass, pass], "inconclusive", /failed 1 of 2/],
  ["an arm is empty", [fail], "invalid", /treatment arm has no trial/],
  ["a trial is invalid", [fail, fixed({ without: "eval.txt" })], "invalid", /Trial 2 .*no score/],
  ["a failed trial timed out", [trial(OOM, { outcome: "timeout" }), pass], "invalid", /Trial 1 .*timed out/],
  ["a failed trial lacks records", [trial(OOM, { recorded: 30 }), pass], "invalid", /Trial 1 .*10 missing/],
  [
    "a lenient gate lets records go missing",
    [fail, fixed({ recorded: 38, minAccounted: 0.9 })],
    "invalid",
    /2 of its 40/,
  ],
  ["a failed trial lacks a log", [trial(OOM, { without: "disagg_server.log" }), pass], "invalid", /no proxy log/],
  ["the cases differ", [fail, fixed({ hardware: "B200" })], "invalid", /different cases/],
  ["the image differs", [fail, fixed({ image: "other" })], "invalid", /image one → other/],
  ["a dependency differs", [fail, fixed({ "env.aiperf": "0.9" })], "invalid", /env.aiperf 0.8 → 0.9/],
  ["the profile differs", [fail, fixed({ "profile.max_seq_len": 16384 })], "invalid", /max_seq_len 49152 → 16384/],
  ["what varies differs within an arm", [wheel("a", OOM), wheel("b"), wheel("c")], "invalid", /within one arm/],
];

for (const [name, trials, conclusion, reason] of STORIES) {
  test(`${conclusion}: ${name}`, async ({ api }) => {
    const shared = {
      experiment: name,
      hardware: "GB300",
      plannedRequests: 40,
      accuracyThreshold: 0.42,
      image: "one",
      "env.aiperf": "0.8",
      "profile.max_seq_len": 49152,
    };
    // Posted last to first, since the order shown is the order that they ran in.
    for (const [at, { files, fields }] of [...trials.entries()].reverse())
      await api.runs(files, {
        ...shared,
        arm: ABBA[at],
        commit: ABBA[at],
        startedAt: `2026-05-13T0${at}:00:00Z`,
        ...fields,
      });
    const found = await api.get(`/experiments/${encodeURIComponent(name)}`);
    expect([found.summary, ...found.reasons].join(" ")).toMatch(reason);
    expect(found.conclusion).toBe(conclusion);
    expect(found.trials.map(({ arm }) => arm)).toEqual(ABBA.slice(0, trials.length));
    if (conclusion === "effect-supported")
      expect(found.fisher).toMatchObject({ p: expect.closeTo(1 / 3), trialsNeeded: 4 });
  });
}

test("a slower treatment is the headline, and the conclusion is still about failures", async ({ api }) => {
  await api.history(
    [200, 268, 270, 201].map((ttft, at) =>
      resultOf("slower", 1000 + at, { experiment: "slower", arm: ABBA[at], metrics: { "ttft.p50": ttft } }),
    ),
  );
  const told = {
    conclusion: "not-reproduced",
    headline: "regressed",
    summary: expect.stringContaining("TTFT p50 +34.2%"),
  };
  expect(await api.get("/experiments/slower")).toMatchObject(told);
  expect((await api.get("/experiments")).items.find(({ name }) => name === "slower")).toMatchObject(told);
});
