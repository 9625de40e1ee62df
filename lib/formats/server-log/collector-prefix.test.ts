import { describe, expect, test } from "vitest";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";
import {
  access,
  decodeBatch,
  everyTenSeconds,
  log,
  report,
  sglang,
  traceback,
  VLLM_START,
  vllm,
} from "./fixtures/lines";

const stamp = (index) => `2026-05-13T21:00:${String(index % 60).padStart(2, "0")}.${index}Z`;
const COLLECTORS = {
  containerd: (line, index) => `${stamp(index)} stderr F ${line}`,
  journald: (line, index) => `May 13 21:00:0${index % 10} n7 serve[41]: ${line}`,
  GitLab: (line, index) => `${stamp(index)} 01O ${line}`,
  "gh run view": (line, index) => `bench\tServe\t${stamp(index)} ${line}`,
  stern: (line) => `default decode-0 main ${line}`,
  Ray: (line) => `(ServeReplica:llm pid=9, ip=10.0.0.2) ${line}`,
  "a script's tag": (line) => `[decode] ${line}`,
  "Docker's log driver": (line, index) => JSON.stringify({ log: `${line}\n`, stream: "stderr", time: stamp(index) }),
  "Cloud Logging": (line, index) => JSON.stringify({ textPayload: line, severity: "ERROR", timestamp: stamp(index) }),
};
const raised = traceback("KeyError: 'r17'", "vllm/core/scheduler.py schedule");
const SERVING = [VLLM_START, access(), report(10, 800, 8)].flat();
const LOGS = {
  "vLLM's crash": log(SERVING, vllm(20, "ERROR", `EngineCore encountered a fatal error.\n${raised}`, "EngineCore")),
  "SGLang's crash": log(decodeBatch(1), sglang(2, `Scheduler hit an exception: ${raised}`), decodeBatch(3)),
  "a wedge": log(
    SERVING,
    everyTenSeconds(20, 200, (second) => report(second, 0, 8)),
  ),
  "a healthy server": log(SERVING, vllm(20, "INFO", "Received request: 'why a Segmentation fault?'")),
};

async function judged(text) {
  const [{ verdict, verdictReason, findings, logs }] = await judgeFiles({ "server.log": text });
  return { verdict, verdictReason, signatures: findings.map(({ signature }) => signature), logs };
}

describe.each(Object.entries(COLLECTORS))("collected by %s,", (_collector, collect) => {
  test.each(Object.entries(LOGS))("%s reads as it does bare", async (name, text) => {
    const bare = await judged(text);
    expect(bare.verdict).toBe(name.includes("healthy") ? "pass" : "fail");
    expect(await judged(log(text.trimEnd().split("\n").map(collect)))).toEqual(bare);
  });
});

test("a crash that shares its line with another process's record is still read", async () => {
  expect((await judged(log(SERVING, `Segmentation fault ${vllm(20, "INFO", "idle")}`))).verdict).toBe("fail");
});

test("an engine's traceback with no frames that can be read is fatal", async () => {
  const text = log(decodeBatch(1), sglang(2, "Scheduler hit an exception: Traceback (most recent call last):"));
  expect((await judged(text)).verdict).toBe("fail");
});
