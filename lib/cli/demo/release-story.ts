/** A signed release, the blocked candidate after it, and the experiment on that candidate's crash. */
import type { Comparison } from "@/lib/domain/release/comparison";
import type { Waiver } from "@/lib/domain/release/waivers";
import { DAY_MS, formatDate } from "@/lib/util/display";
import { sha256 } from "@/lib/util/ids";
import { type DemoClient, NIGHTS, type Night, nightOf, type Post } from "./post";
import {
  CLUSTERS,
  disaggregatedStressPost,
  MARATHON_TEST,
  MUSE_STRESS_TEST,
  singleServerStressPost,
} from "./stress-tests";
import { QWEN, sweepPost } from "./sweeps";

const [FIRST_RELEASE, SECOND_RELEASE, CANDIDATE] = [19, NIGHTS - 5, NIGHTS - 1];
const PLAN = "release-stress";
const EIGHT_GPU_TEST = "accuracy/test_llm_api_pytorch.py::TestDeepSeekR1LongBenchV2::test_fp8_8gpus";
const DROPPED_TEST =
  "disaggregated/test_disaggregated.py::test_disaggregated_cancel_large_context_requests[Qwen3-32B-FP8]";
const NEVER_RUN_TEST =
  "disaggregated/test_disaggregated.py::test_disaggregated_mixed_stress_test[req10k-conc512-qwen3_32b_fp8_mixed_stress]";
const WAIVED_TEST = "accuracy/test_llm_api_pytorch.py::TestQwen3_32B::test_fp8_long_context";

function planOf(onB200: string[], onH200: string[]): string {
  const block = (gpu: string, tests: string[], ranges = ""): string =>
    `- condition:\n    wildcards:\n      gpu: ['*${gpu}*']\n${ranges}  tests:\n${tests.map((test) => `  - ${test}\n`).join("")}`;
  return [
    "version: 0.0.1\nrelease_stress:\n",
    block("gb300", [MUSE_STRESS_TEST, `${MARATHON_TEST} TIMEOUT (45)`]),
    block("gb300", [EIGHT_GPU_TEST], "    ranges:\n      system_gpu_count:\n        gte: 8\n"),
    block("b200", [CLUSTERS.gptOss.test, ...onB200]),
    block("h200", [CLUSTERS.qwen.test, ...onH200]),
  ].join("");
}

function shortPrompts(night: Night, maxSeqLen?: number): Post {
  return sweepPost(night, { model: QWEN, hardware: "GB300", isl: 1024, concurrencies: [128], maxSeqLen });
}

/** The one regression is waived, which lets the build pass and become the baseline. */
async function signRelease(client: DemoClient, today: number): Promise<void> {
  const [first, night] = [nightOf(FIRST_RELEASE, today), nightOf(SECOND_RELEASE, today)];
  const { build } = night.fields;
  await client.send("POST", "/baselines", { name: "1.2.0", build: first.fields.build, note: "The 1.2.0 release." });
  await client.post(shortPrompts(night));
  await client.post({
    files: {},
    fields: {
      ...night.fields,
      test: DROPPED_TEST,
      hardware: "H200",
      outcome: "passed",
      startedAt: new Date(night.startedAt).toISOString(),
    },
  });
  await client.send("PUT", `/plans/${PLAN}`, planOf([], [DROPPED_TEST]));
  const { cases } = await client.send<Comparison>("GET", `/compare?base=baseline:1.2.0&head=build:${build}`);
  const waivers: Waiver[] = [];
  for (const { caseId } of cases.filter(({ status }) => status === "regressed")) {
    const waiver = {
      caseId,
      bug: "https://bugs.example/4102",
      reason: "The cost of the MoE router fix.",
      owner: "MoE team",
    };
    waivers.push(await client.send("POST", "/waivers", { ...waiver, expiresAt: formatDate(today + 7 * DAY_MS) }));
  }
  await client.send("POST", "/sign-offs", {
    build,
    base: "baseline:1.2.0",
    plan: PLAN,
    decision: "approved",
    comment: "Muse is about 5% slower, which is the accepted cost of the MoE router fix. Everything else holds.",
    promoteTo: "1.3.0rc3",
    acceptRegressions: true,
  });
  for (const { id } of waivers) await client.send("DELETE", `/waivers/${id}`);
}

/** The nightlies already gave it a regression, a crash and a hang. */
async function blockCandidate(client: DemoClient, today: number): Promise<void> {
  const night = nightOf(CANDIDATE, today);
  const expiring = (days: number): string => formatDate(today + days * DAY_MS);
  await client.send("PUT", `/plans/${PLAN}`, planOf([MUSE_STRESS_TEST], [NEVER_RUN_TEST, WAIVED_TEST]));
  await client.send(
    "POST",
    `/waiver-imports?owner=Serving+team&expiresAt=${expiring(21)}`,
    `full:H200/${CLUSTERS.qwen.test} SKIP (Hangs when the KV cache fills, https://bugs.example/4188)\nfull:B200/${MUSE_STRESS_TEST} SKIP (Not yet validated on B200, https://bugs.example/4150)\nfull:H200/${WAIVED_TEST} SKIP (Out of memory on H200, https://bugs.example/4163)\n`,
  );
  await client.send("POST", "/waivers", {
    test: CLUSTERS.gptOss.test,
    hardware: "B200",
    bug: "https://bugs.example/4171",
    reason: "Crashed once, and the retry passed.",
    owner: "Serving team",
    expiresAt: expiring(-3),
  });
  await client.post(shortPrompts(night, 16_384));
  await client.post(singleServerStressPost(night, "B200"));
}

/** The control crashes as the candidate did, and the treatment reverts the suspected change. */
async function runExperiment(client: DemoClient, today: number): Promise<void> {
  const night = nightOf(CANDIDATE, today);
  for (const [place, arm] of ["control", "treatment", "treatment", "control"].entries()) {
    const isControl = arm === "control";
    const { files, fields } = disaggregatedStressPost(night, CLUSTERS.gptOss, {
      fate: isControl ? "crash" : undefined,
      hour: 8 + 2 * place,
      records: false,
    });
    const commit = isControl ? night.fields.commit : sha256("the revert").slice(0, 12);
    await client.post({
      files,
      fields: {
        ...fields,
        experiment: "revert-early-kv-block-release",
        arm,
        commit,
        build: isControl ? night.fields.build : "revert-early-release",
        varies: "env.wheel_sha256",
        "env.wheel_sha256": sha256(`wheel ${commit}`),
        "env.image_digest": `sha256:${sha256(night.fields.image)}`,
        "env.test_commit": sha256("tests").slice(0, 12),
        "env.runner_commit": sha256("runner").slice(0, 12),
      },
    });
  }
}

/** Runs once the nightlies are posted. `today` is for `nightOf`. */
export async function tellReleaseStory(client: DemoClient, today: number): Promise<void> {
  await client.send("POST", "/settings/gate-presets/tensorrt-llm");
  await signRelease(client, today);
  await blockCandidate(client, today);
  await runExperiment(client, today);
}
