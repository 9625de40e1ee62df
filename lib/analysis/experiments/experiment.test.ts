import { expect, test } from "vitest";
import { run } from "@/lib/analysis/release/testing/compare";
import { experimentOf } from "./experiment";

const RECORDS = { planned: 40, ok: 40, cancelled: 0, errored: 0, missing: 0 };
const LOG = { file: "server.log", source: "server", role: null, state: "read" };
const PASS = {};
const failing = (signature: string, more = {}) => ({
  verdict: "fail",
  findings: [{ severity: "fatal", role: "cause", signature, message: signature, file: "server.log", line: 1 }],
  gates: [{ name: "accuracy", status: "unknown", reason: "There is no score" }],
  ...more,
});
const FAIL = failing("oom");

function concluded(trials: object[]) {
  const whole = { requests: RECORDS, logs: [LOG], artifacts: [], findings: [], gates: [], varies: null, inputs: {} };
  const arms = ["control", "treatment", "treatment", "control"];
  return experimentOf(
    "e",
    trials.map((fields, at) => ({ ...run("m", { image: "one" }), ...whole, arm: arms[at], ...fields })),
  );
}

test.each([
  ["effect-supported", [FAIL, PASS, PASS, FAIL], /control always failed/],
  ["effect-supported", [FAIL, { image: "two", varies: ["image"] }], /control always failed/],
  ["effect-supported", [FAIL, PASS, { verdict: "invalid", excluded: "A bad node" }, FAIL], /1 trial is excluded/],
  ["not-reproduced", [PASS, PASS, PASS, PASS], /Every trial passed/],
  ["no-effect", [FAIL, FAIL], /for the same cause/],
  ["no-effect", [FAIL, failing("segfault")], /for different causes/],
  ["inconclusive", [FAIL, PASS, PASS, PASS], /both passed and failed/],
  ["inconclusive", [FAIL, { verdict: "unjudged" }], /neither passed nor failed/],
  ["invalid", [FAIL], /treatment arm has no trial/],
  ["invalid", [FAIL, PASS, { arm: null }], /Trial 3 .* no arm/],
  ["invalid", [FAIL, { verdict: "invalid", summary: "The test timed out" }], /timed out/],
  ["invalid", [failing("oom", { requests: { ...RECORDS, ok: 30, missing: 10 } }), PASS], /10 of its 40/],
  ["invalid", [failing("oom", { logs: [] }), PASS], /no log/],
  ["effect-supported", [failing("oom", { build: "a" }), { build: "b", commit: "b" }], /control always failed/],
  [
    "invalid",
    [failing("oom", { build: "a" }), { build: "b" }, { build: "c" }, failing("oom", { build: "b" })],
    /within one arm: build a → b/,
  ],
  ["invalid", [FAIL, { commit: "b" }, { commit: "c" }, FAIL], /within one arm: commit b → c/],
  ["invalid", [FAIL, { image: null }], /image one → unset/],
  ["invalid", [FAIL, { caseId: "another" }], /different cases/],
  ["invalid", [FAIL, { image: "two", varies: ["env.wheel"] }], /image one → two/],
])("%s (%#)", (conclusion, trials, reason) => {
  const found = concluded(trials);
  expect(found.conclusion).toBe(conclusion);
  expect([found.summary, ...found.reasons].join(" ")).toMatch(reason);
  expect(found.fisher === null).toBe(conclusion === "invalid" || trials.some((trial) => trial.verdict === "unjudged"));
});
