/** A synthetic board of 10,000 runs, posted through the API. */

import { chunk } from "es-toolkit";
import { randomFor } from "@/lib/cli/demo/random";
import { DAY_MS } from "@/lib/util/display";
import { postResults, sendJson } from "./http";
import { rateOf } from "./measure";
import { casesOf, type Fields, fieldsOf, historyLine, resultOf, SUMMARY_NAME, summaryOf } from "./results";

export const SEEDED_RUNS = 10_000;
const NIGHTS = 200;
/** What a copy renames in its nightly models, to make them another team's. */
export const TEAM = "team0";
export const RELEASES = ["release-1", "release-2"];
export const NIGHTLY_CASES = casesOf([`${TEAM}-dense`, `${TEAM}-moe`, `${TEAM}-small`], [1, 8, 64, 256]);
const SCORED_CASES = casesOf([`${TEAM}-dense`, `${TEAM}-moe`], [1]).slice(0, 4);
const RELEASE_CASES = casesOf(
  Array.from({ length: 42 }, (_, index) => `zoo-${index}`),
  [1, 2, 4, 8, 16, 32, 64, 128],
).slice(0, 1000);

export const LAST_NIGHT = Math.floor(Date.now() / DAY_MS - 1) * DAY_MS;
export const LAST_BUILD = `nightly-${NIGHTS - 1}`;
const BLIP_SHARE = 0.015;
const CRASH_SHARE = 0.015;

const nightly = (cases: typeof NIGHTLY_CASES, night: number): Fields[] =>
  cases.map((each) => fieldsOf(each, `nightly-${night}`, LAST_NIGHT - (NIGHTS - 1 - night) * DAY_MS));

/** One case in twelve has fallen for good, and any run may fall for a night. */
function levelOf(fields: Fields, night: number, index: number): number {
  const isBlip = randomFor(`blip ${JSON.stringify(fields)}`).next() < BLIP_SHARE;
  return (index % 12 === 0 && night > 100 + 3 * index ? 0.9 : 1) * (isBlip ? 0.85 : 1);
}

function scoredLine({ model, hardware, gpus, build, startedAt }: Fields): object {
  const value = 0.9 * randomFor(model + hardware + build).jitter(0.003);
  const scores = [{ task: "gsm8k", metric: "exact_match", value, stderr: 0.008, samples: 1319 }];
  return { kind: "accuracy", model, hardware, gpus, build, startedAt, scores, accuracyThreshold: 0.85 };
}

/** There are enough kinds to fill the Failures page, so that it shows as much at every size. */
function crashLog(night: number): string {
  const bug = "abcdefghijklmnopqrstuvwxy"[Math.floor(night / 8)];
  return `[TensorRT-LLM] TensorRT LLM version: 1.3.0\n[05/13/2026-21:00:00] [TRT-LLM] [E] Traceback (most recent call last):\n  File "/tensorrt_llm/_torch/pyexecutor/py_executor.py", line 100, in _executor_loop\n    step()\nAssertionError: invariant_${bug} does not hold\n`;
}

export async function seedOrganisation(url: string): Promise<void> {
  const lines: object[] = [];
  const crashes: { fields: Fields; night: number }[] = [];
  for (let night = 0; night < NIGHTS; night++) {
    for (const [index, fields] of nightly(NIGHTLY_CASES, night).entries()) {
      if (randomFor(`crash ${JSON.stringify(fields)}`).next() < CRASH_SHARE) crashes.push({ fields, night });
      else lines.push(historyLine(resultOf(fields, levelOf(fields, night, index))));
    }
    lines.push(...nightly(SCORED_CASES, night).map(scoredLine));
  }
  for (const [at, build] of RELEASES.entries()) {
    const startedAt = LAST_NIGHT - (RELEASES.length - at) * DAY_MS;
    const fields = RELEASE_CASES.map((each) => fieldsOf(each, build, startedAt));
    lines.push(...fields.map((each, index) => historyLine(resultOf(each, at > 0 && index % 100 === 0 ? 0.8 : 1))));
  }
  await rateOf(crashes, ({ fields, night }) =>
    postResults(
      url,
      { ...fields, outcome: "failed" },
      { [SUMMARY_NAME]: summaryOf(resultOf(fields)), "server.log": crashLog(night) },
    ),
  );
  for (const batch of chunk(lines, 2000))
    await postResults(url, {}, { "history.jsonl": batch.map((line) => JSON.stringify(line)).join("\n") });
  await sendJson(`${url}/api/v1/baselines`, { name: "last-release", build: RELEASES[0] });
  const expiresAt = new Date(Date.now() + 30 * DAY_MS).toISOString();
  const waiver = { test: nightly(NIGHTLY_CASES, 0)[0]?.test, reason: "Synthetic", owner: "bench", expiresAt };
  await sendJson(`${url}/api/v1/waivers`, { ...waiver, bug: "https://bugs.example/1" });
}
