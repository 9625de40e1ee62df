import { apiOf } from "../support/api";
import { compare, line, testOf, WAIVER, withRole } from "../support/release";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();

test("a signed-in browser writes from the board's own pages only", async () => {
  const { url } = own.board;
  const [browser, { token, id }] = [apiOf(url, null), await withRole(url, "review")];
  const signIn = (headers = {}) => browser.send("POST", "/session", JSON.stringify({ token }), headers);
  const set = (await signIn()).headers.get("set-cookie");
  expect(set).toMatch(/HttpOnly; SameSite=Strict/);
  const waive = async (headers: object) =>
    (
      await browser.send("POST", "/waivers", JSON.stringify({ test: "a.py", ...WAIVER }), {
        cookie: set.split(";")[0],
        ...headers,
      })
    ).status;
  expect(await waive({ origin: url })).toBe(201);
  expect(await waive({ "sec-fetch-site": "same-origin" })).toBe(201);
  for (const headers of [
    {},
    { origin: "null" },
    { origin: "https://other.example" },
    { "sec-fetch-site": "cross-site" },
    { "sec-fetch-site": "same-site" },
  ])
    expect(await waive(headers), JSON.stringify(headers)).toBe(403);
  expect((await signIn({ origin: "https://other.example" })).status).toBe(403);
  await own.api.write("DELETE", `/tokens/${id}`);
  expect(await waive({ origin: url })).toBe(401);
});

test("a gate rule sets limits for posts that give none, and its full size marks a smoke run", async () => {
  const { api } = own;
  await api.write("POST", "/settings/gate-rules", { model: "g-a", maxErrorRate: 0.01, fullRequests: 1000 });
  const erring = { requests: { planned: 1000, ok: 980, cancelled: 0, errored: 20 } };
  const smoke = { requests: { planned: 8, ok: 8, cancelled: 0, errored: 0 } };
  const runs = await api.history([
    line("g0", "g-a", smoke),
    line("g0", "g-b"),
    line("g1", "g-a", erring),
    line("g1", "g-a", { ...erring, maxErrorRate: 0.05 }),
    line("g1", "g-b", erring),
  ]);
  expect(runs.map(({ verdict }) => verdict)).toEqual(["pass", "pass", "fail", "pass", "pass"]);
  expect(runs[0].cutDown).toContain("under half of the 1,000 registered");

  const baseline = await api.write("POST", "/baselines", { name: "g", build: "g0" });
  expect(baseline.leftOut).toMatchObject([{ model: "g-a", as: "cut-down" }]);
  await api.send("PUT", "/plans/g", testOf("g-a"));
  expect(await compare(api, "baseline:g", "build:g0", { plan: "g" })).toMatchObject({
    verdict: "incomplete",
    coverage: { counts: { ran: 0, missing: 1 } },
  });
});

test("the audit trail says who did what", async () => {
  const { api } = await withRole(own.board.url, "review", "release-qa");
  const [, slow] = await api.history([line("t1", "t-a"), line("t2", "t-a", { throughput: 500 })]);
  await api.write("POST", "/baselines", { name: "t", build: "t1" });
  await api.send("PUT", "/plans/t", testOf("t-a"));
  expect(await api.write("POST", "/waivers", { caseId: slow.caseId, ...WAIVER })).toMatchObject({
    owner: "release-qa",
  });
  const [regression] = (await api.get("/regressions?model=t-a")).items;
  await api.write("PUT", `/regressions/${regression.id}/acceptance`, { reason: "Expected" });
  await api.write("POST", "/sign-offs", { build: "t2", base: "baseline:t", decision: "approved" });
  await api.write("POST", "/baselines/t/revisions", { build: "t2", note: "The new level" });
  await api.write("POST", "/exemptions", { kind: "retired", test: "old.py", reason: "Removed" });
  await api.write("PATCH", `/runs/${slow.id}`, { branch: "release" });
  await api.write("PUT", `/runs/${slow.id}/exclusion`, { reason: "A bad node" });
  const trail = (await api.get("/audit")).items.filter(({ by }) => by === "release-qa").reverse();
  expect(trail.map(({ action }) => action)).toEqual([
    "baseline.created",
    "plan.saved",
    "waiver.created",
    "regression.accepted",
    "sign-off.approved",
    "baseline.revised",
    "case.retired",
    "run.mended",
    "run.excluded",
  ]);
  expect(trail[2].detail).toMatch(/t-a on GB300.*until 2999-01-01.*Known/);
});
