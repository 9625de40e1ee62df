import { createHmac } from "node:crypto";
import fs from "node:fs";
import { apiOf } from "../support/api";
import { startBoard } from "../support/board";
import { folderWith, resultOf, startReceiver, steadyHistory } from "../support/command";
import { expect, ownBoard, test } from "../support/test";

const env = { STRESSBOARD_WEBHOOK_QUIET_SECONDS: "2", STRESSBOARD_PUBLIC_URL: "https://board.example" };
const own = ownBoard({ env });
const FAILING = { requests: { ok: 50, errored: 50 } };

const post = async (result: object, api = own.api) => (await api.runs({ "run.json": JSON.stringify(result) }))[0];
const messagesOf = ({ seen }) => seen.map(({ body }) => JSON.parse(body));
const lastDelivery = async (id: string, api = own.api) =>
  (await api.get("/webhooks")).items.find((each) => each.id === id).lastDelivery;

async function hooked(settings = {}, answer?) {
  const receiver = await startReceiver(answer);
  const webhook = await own.api.write("POST", "/webhooks", { url: `${receiver.url}/hooks/secret-path`, ...settings });
  return { ...receiver, ...webhook };
}

/** Messages go in the order that they come due, so once this one has arrived no earlier one is still to come. */
async function untilQuiet(hook) {
  const build = `last-${Math.random()}`;
  await post(resultOf(build, 1, { build, ...FAILING }));
  await expect.poll(() => hook.seen.some(({ body }) => body.includes(build))).toBe(true);
  return messagesOf(hook).filter((message) => !JSON.stringify(message).includes(build));
}

test.afterEach(async () => {
  for (const { id } of (await own.api.get("/webhooks")).items) await own.api.write("DELETE", `/webhooks/${id}`);
});

test("a build's failures and regressions are one signed message, and an import or a pass is none", async () => {
  const hook = await hooked();
  const onlyRegressions = await hooked({ events: ["regression"] });
  const slowNights = [20, 21].map((day) =>
    resultOf("slower", 800, { build: `slow-${day}`, startedAt: `2026-03-${day}` }),
  );
  await own.api.history([
    ...steadyHistory("slower"),
    ...slowNights,
    resultOf("imported", 1, { build: "old", ...FAILING }),
  ]);
  await post(resultOf("fine", 1, { build: "good" }));
  await post(resultOf("control", 1, { build: "tried", experiment: "e", arm: "control", ...FAILING }));
  const [failed, invalid, slower] = await Promise.all([
    post(resultOf("broken", 1, { build: "rc1", ...FAILING })),
    post(resultOf("short", 1, { build: "rc1", plannedRequests: 999 })),
    post(resultOf("slower", 800, { build: "rc1" })),
  ]);
  const [message, ...others] = await untilQuiet(hook);
  expect(others).toEqual([]);
  expect(message).toMatchObject({
    event: "build",
    text: "Build rc1: 1 run failed, 1 run is invalid and 1 run has a new regression.",
    url: "https://board.example/runs?build=rc1",
    runs: [
      { id: failed.id, url: failed.url },
      { id: invalid.id },
      {
        id: slower.id,
        regressions: [{ value: 800 }],
        firstBad: { build: "slow-20" },
        explanation: { cause: "unknown" },
      },
    ],
  });
  const [{ headers, body }] = hook.seen;
  expect(headers["x-stressboard-signature"]).toBe(
    `sha256=${createHmac("sha256", hook.secret).update(body).digest("hex")}`,
  );
  expect(messagesOf(onlyRegressions).map(({ counts }) => counts)).toEqual([{ failed: 0, invalid: 0, regressed: 1 }]);

  // The same regression on the next build is not new, and more news of a build that was just told of waits.
  await post(resultOf("slower", 799, { build: "rc2" }));
  await post(resultOf("broken-too", 1, { build: "rc1", ...FAILING }));
  expect((await untilQuiet(hook)).filter(({ build }) => build.startsWith("rc"))).toHaveLength(1);
});

test("a blip is never told of, and a regression is told once, whatever comes late", async () => {
  const hook = await hooked();
  const night = (model: string, day: number, level: number, more = {}) =>
    post(resultOf(model, level, { build: `once-${day}`, startedAt: `2026-03-${day}`, ...more }));
  await own.api.history([...steadyHistory("blip"), ...steadyHistory("lasting")]);
  for (const model of ["blip", "lasting"]) await night(model, 22, 900);
  expect(await untilQuiet(hook)).toEqual([]);
  for (const day of [23, 24]) await Promise.all([night("blip", day, 1000), night("lasting", day, 900)]);
  const told = [{ build: "once-24", runs: [{ model: "lasting", firstBad: { build: "once-22" } }] }];
  expect((await untilQuiet(hook)).filter(({ build }) => build.startsWith("once"))).toMatchObject(told);
  await night("lasting", 21, 900);
  await night("lasting", 25, 900);
  await night("blip", 26, 900, { branch: "release/1" });
  const builds = (await untilQuiet(hook)).map(({ build }) => build);
  expect(builds.filter((build) => build.startsWith("once"))).toEqual(["once-24", "once-26"]);
});

test("a late file that fails a run is told of", async () => {
  const run = await post(resultOf("late", 1, { build: "late-log" }));
  const hook = await hooked();
  await own.api.post({ "server.log": "Segmentation fault (core dumped)\n" }, {}, `/runs/${run.id}/artifacts`);
  expect(await untilQuiet(hook)).toMatchObject([{ build: "late-log", counts: { failed: 1 } }]);
});

test("Slack's format carries users' text as text", async () => {
  const hook = await hooked({ format: "slack" });
  await post(resultOf("slack", 1, { build: "<!channel> & co", ...FAILING }));
  await expect.poll(() => hook.seen.length).toBe(1);
  const [message] = messagesOf(hook);
  expect(message.text).toBe("Build &lt;!channel&gt; &amp; co: 1 run failed.");
  expect(message.blocks[1].text.text).toMatch(
    /^<https:\/\/board.example\/runs\/\w+\|slack on B200.*\n\*fail\*: 50 of 100/,
  );
});

test("a redirect is not followed, and a silent receiver holds up neither ingest nor other receivers", async () => {
  const elsewhere = await startReceiver();
  const silent = await hooked({}, () => {});
  const moved = await hooked({}, (response) => response.writeHead(307, { location: elsewhere.url }).end());
  await own.api.write("POST", `/webhooks/${silent.id}/test`);
  await expect.poll(() => silent.seen.length).toBe(1);
  await post(resultOf("meanwhile", 1, { build: "meanwhile", ...FAILING }));
  await own.api.write("POST", `/webhooks/${moved.id}/test`);
  await expect
    .poll(async () => (await lastDelivery(moved.id))?.error)
    .toBe("It answered 307, and redirects are not followed.");
  expect(await lastDelivery(silent.id)).toBeNull();
  expect(elsewhere.seen).toEqual([]);
  await silent.stop();
});

test("only an admin sees webhooks, and never their secrets again", async () => {
  const { secret } = await hooked();
  const shown = JSON.stringify([await own.api.get("/webhooks"), await own.api.get("/audit")]);
  for (const hidden of [secret, "secret-path"]) expect(shown).not.toContain(hidden);
  const { token } = await own.api.write("POST", "/tokens", { name: "reviewer", role: "review" });
  expect((await apiOf(own.board.url, token).send("GET", "/webhooks")).status).toBe(403);
  const { url } = await startReceiver();
  for (const body of [{ url: "hooks" }, { url: url.replace("//", "//me:word@") }, { url, events: [] }])
    expect((await own.api.json("POST", "/webhooks", body)).status).toBe(422);
});

test("a message that failed is sent again, unchanged, after a restart @embedded", async () => {
  const data = folderWith();
  fs.cpSync(process.env.STRESSBOARD_TEST_TEMPLATE, data, { recursive: true });
  let up = false;
  const receiver = await startReceiver((response) => response.writeHead(up ? 200 : 500).end());
  let board = await startBoard({ data, env });
  try {
    const { id } = await apiOf(board.url).write("POST", "/webhooks", { url: receiver.url });
    await post(resultOf("restarted", 1, { build: "restarted", ...FAILING }), apiOf(board.url));
    await expect.poll(async () => (await lastDelivery(id, apiOf(board.url)))?.error).toBe("It answered 500.");
    await board.stop();
    up = true;
    board = await startBoard({ data, env });
    await expect
      .poll(async () => (await lastDelivery(id, apiOf(board.url))).state, { timeout: 45_000 })
      .toBe("delivered");
    expect(new Set(receiver.seen.map(({ body }) => String(body))).size).toBe(1);
  } finally {
    await board.stop();
  }
});
