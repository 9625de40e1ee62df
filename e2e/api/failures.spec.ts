import { access, log, refusal, SHUTTING_DOWN, TRTLLM_START, trtllm } from "../../lib/formats/server-log/fixtures/lines";
import { apiOf } from "../support/api";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();

async function post(day: number, lines: string[], fields = {}) {
  const [run] = await own.api.runs(
    { "server.log": log(TRTLLM_START, access(), lines) },
    { model: "alpha", hardware: "B200", build: `b${day}`, startedAt: `2026-05-0${day}T00:00:00Z`, ...fields },
  );
  return run;
}

const leak = (id: number) => [
  trtllm(id, "E", `[RANK ${id}] Error in event loop: request ${id} lost its block at 0x7f${id}0`),
  ...refusal(id + 1),
];

test("one failure is grouped across ids, ranks and hardware, and is new only the first time", async () => {
  await post(1, []);
  const second = await post(4, leak(2), { hardware: "GB300", model: "beta" });
  const first = await post(2, leak(1));
  await post(3, []);
  await post(3, [], { model: "unaffected" });
  const { items } = await own.api.get("/failures");
  expect(items).toMatchObject([
    {
      signature: first.findings[0].signature,
      causeKnown: true,
      firstSeen: "2026-05-02T00:00:00.000Z",
      lastSeen: "2026-05-04T00:00:00.000Z",
      firstBuild: "b2",
      hardware: ["B200", "GB300"],
      models: ["alpha", "beta"],
      runsHit: 2,
      runsMade: 3,
      bug: null,
      status: "recurring",
    },
  ]);
  expect(await own.api.get(`/runs/${first.id}/failure`)).toMatchObject({ known: false, status: "new" });
  expect(await own.api.get(`/runs/${second.id}/failure`)).toMatchObject({ known: true, status: "recurring" });
  expect((await own.api.get("/failures?hardware=GB300")).items).toMatchObject([{ runsHit: 1, status: "recurring" }]);
});

test("a run with only symptoms is a failure of unknown cause, and a healthy run has none", async () => {
  const dead = await post(5, refusal(9));
  expect(await own.api.get(`/runs/${dead.id}/failure`)).toMatchObject({
    known: false,
    failure: { causeKnown: false, runsHit: 1, status: "new" },
  });
  expect(await own.api.get(`/runs/${(await post(6, [SHUTTING_DOWN, ...refusal(9)])).id}/failure`)).toEqual({
    failure: null,
    known: false,
    status: null,
  });
  expect((await own.api.get(`/runs/${dead.id}/failure`)).failure.runsHit).toBe(1);
});

test("a bug link makes a failure known from its first run on, and follows it to later runs", async () => {
  const first = await post(2, leak(1));
  const route = `/failures/${first.findings[0].signature}`;
  const bug = "https://bugs.example/41";
  expect((await apiOf(own.board.url, null).json("PATCH", route, { bug })).status).toBe(401);
  expect((await own.api.json("PATCH", route, { bug: "javascript:alert(1)" })).status).toBe(422);
  expect((await own.api.json("PATCH", "/failures/none", { bug })).status).toBe(404);
  expect((await own.api.write("PATCH", route, { bug })).status).toBe("known");
  expect(await own.api.get(`/runs/${first.id}/failure`)).toMatchObject({ known: false, status: "known" });
  const later = await post(7, leak(7));
  expect(await own.api.get(`/runs/${later.id}/failure`)).toMatchObject({ known: true, failure: { bug } });
  expect(await own.api.write("PATCH", route, { bug: null })).toMatchObject({ bug: null, status: "recurring" });
});

test("a case that both passes and fails on one build is flaky", async () => {
  expect((await own.api.get("/flaky-cases")).items).toEqual([]);
  await post(8, [], { build: "b7" });
  await post(8, [], { build: "b4", hardware: "GB300", model: "beta", experiment: "e", arm: "control" });
  expect((await own.api.get("/flaky-cases")).items).toMatchObject([
    { build: "b7", passed: 1, failed: 1, case: { model: "alpha", hardware: "B200" } },
  ]);
});

test("short pages under a filter keep the order of the whole list, however often one failure repeats", async () => {
  const died = (what: string) => [trtllm(1, "E", `[RANK 0] Error in event loop: the ${what} broke`), ...refusal(2)];
  const nights = [...Array(9).fill("router"), "cache", "sampler", "router", "planner"];
  for (const [hour, what] of nights.entries())
    await post(1, died(what), { hardware: "H100", startedAt: `2026-04-01T${23 - hour}:00:00Z` });
  const broken = async (query: string) =>
    (await own.api.get(`/failures?hardware=H100&${query}`)).items.map(({ message, runsHit }) => [
      /(\w+) broke/.exec(message)[1],
      runsHit,
    ]);
  const whole = [
    ["router", 10],
    ["cache", 1],
    ["sampler", 1],
    ["planner", 1],
  ];
  expect(await broken("limit=50")).toEqual(whole);
  for (const at of whole.keys()) expect(await broken(`limit=1&cursor=${at}`)).toEqual([whole[at]]);
});

test("a team's pattern is previewed on a stored log, and judges the runs posted after it", async () => {
  const lines = [trtllm(1, "I", "lost block 7"), `${"a".repeat(5000)}!`, trtllm(2, "W", "lost block 8")];
  const before = await post(9, lines, { model: "patterns" });
  const preview = (pattern: string) =>
    own.api.json("POST", "/settings/log-pattern-previews", { pattern, sha256: before.artifacts[0].sha256 });
  const pattern = String.raw`lost block \d+$`;
  expect((await preview(pattern)).body).toMatchObject({
    count: 2,
    complete: true,
    matches: [{ line: 6 }, { line: 8 }],
  });
  expect((await preview("(a+)+$")).body).toMatchObject({ count: 0, complete: true });
  for (const refused of ["(", "(?=a)b", "a*"]) {
    expect((await preview(refused)).status).toBe(422);
    expect((await own.api.json("POST", "/settings/log-patterns", { action: "fatal", pattern: refused })).status).toBe(
      422,
    );
  }

  await own.api.write("POST", "/settings/log-patterns", { action: "fatal", pattern });
  await own.api.write("POST", "/settings/log-patterns", { action: "ignore", pattern: "fire drill" });
  expect(await post(9, lines, { model: "patterns-2" })).toMatchObject({ verdict: "fail", findings: [{ count: 2 }] });
  expect((await post(9, ["Segmentation fault (fire drill)"])).verdict).toBe("pass");
  expect((await own.api.get(`/runs/${before.id}`)).verdict).toBe("pass");
});

test("a bug stays with its run when a reparse finds a better cause", async () => {
  const lines = [trtllm(1, "W", "the ring buffer wrapped"), ...refusal(2, "tensorrt_llm/ring.py read")];
  const run = await post(9, [trtllm(0, "I", "ready"), ...lines, "Segmentation fault in the ring"], { model: "ring" });
  const bug = "https://bugs.example/ring";
  await own.api.write("PATCH", `/failures/${run.findings[0].signature}`, { bug });
  await own.api.write("POST", "/settings/log-patterns", { action: "fatal", pattern: "ring buffer wrapped" });
  await own.api.write("POST", "/reparse", { runId: run.id });
  expect((await own.api.get(`/runs/${run.id}/failure`)).failure).toMatchObject({
    message: expect.stringContaining("ring buffer wrapped"),
    bug,
  });
});
