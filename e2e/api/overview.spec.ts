import { CLEAN_LOG, FATAL_LOG } from "../../lib/formats/testing/samples";
import { nightlies, steady } from "../support/histories";
import { FAILING, line } from "../support/release";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const SMOKE = { requests: { planned: 10, ok: 10, cancelled: 0, errored: 0 } };
const overview = () => own.api.get("/overview");
const cardOf = async (name) => (await overview()).latest.find(({ hardware }) => hardware === name);
const unresolved = async (model) =>
  (await own.api.get(`/runs?unresolved=true&model=${model}`)).items.map(({ build }) => build);
const flaky = async (model) => (await own.api.get(`/flaky-cases?model=${model}`)).items;
const crash = (fields) => own.api.runs({ "server.log": FATAL_LOG }, fields);

test("a board with nothing on main still shows its failures", async () => {
  await crash({ model: "aside", hardware: "L4", branch: "develop", build: "dev-1", startedAt: "2025-01-01" });
  expect((await own.api.get("/failures")).items).toMatchObject([{ runsHit: 1 }]);
  expect(await cardOf("L4")).toMatchObject({ build: "dev-1", branch: "develop", counts: { fail: 1 } });
});

test("unresolved failures are all counted, however many later ones come @long", async () => {
  await own.api.history(Array.from({ length: 30 }, (_, at) => line("old", `stuck-${at}`, FAILING)));
  await own.api.history(Array.from({ length: 520 }, (_, at) => line(`busy-${at % 4}`, "busy", FAILING)));
  expect(await overview()).toMatchObject({ unresolved: 31, earlier: { length: 30 } });
  expect((await own.api.get("/run-rows?unresolved=true")).total).toBe(31);
});

test("only a full pass of the same test, on a build no older, clears a failure", async () => {
  const post = (build, more = {}) => own.api.history([line(build, "clears", more)]);
  await post("c0", { ...SMOKE });
  await post("c1", FAILING);
  for (const [build, more] of [
    ["c1", SMOKE],
    ["c1", { test: "t.py::test_other" }],
    ["c1", { branch: "pull/1" }],
    ["c0", {}],
  ]) {
    await post(build, more);
    expect([await unresolved("clears"), await flaky("clears")], JSON.stringify(more)).toEqual([["c1"], []]);
  }
  await post("c1");
  expect(await unresolved("clears")).toEqual([]);
  expect(await flaky("clears")).toMatchObject([{ build: "c1", failed: 1 }]);
});

test("a crash that names no case is cleared by its test's next pass", async () => {
  const where = { test: "t.py::test_unnamed", hardware: "H200" };
  const [{ id }] = await crash({ ...where, build: "u1", startedAt: "2025-02-01" });
  const isUnresolved = async () => (await own.api.get(`/runs?unresolved=true&id=${id}`)).items.length > 0;
  expect(await isUnresolved()).toBe(true);
  await own.api.history([line("u2", "unnamed", where)]);
  expect(await isUnresolved()).toBe(false);
});

test("running an old build again does not make it the latest", async () => {
  await own.api.history(["r1", "r2", "r1"].map((build) => line(build, "again", { hardware: "A100" })));
  expect(await cardOf("A100")).toMatchObject({ build: "r2", counts: { pass: 1 } });
  expect((await own.api.get("/builds?limit=2")).items.map(({ name }) => name)).toEqual(["r2", "r1"]);
});

test("a build that selected no tests, or posted none, is named until a later one has results", async () => {
  const plan = (build, hardware, tests, more = {}) =>
    own.api.write("POST", `/builds/${build}/planned-tests`, { hardware, tests, ...more });
  await plan("g1", "NVIDIA A100", []);
  await plan("g1", "H200", ["t.py::test_a", "t.py::test_b"]);
  await plan("g-pull", "B200", [], { branch: "pull/2" });
  expect((await overview()).gaps.toSorted((a, b) => a.planned - b.planned)).toEqual([
    { build: "g1", hardware: "A100", planned: 0 },
    { build: "g1", hardware: "H200", planned: 2 },
  ]);
  await own.api.history([line("g1", "gap", { hardware: "H200" })]);
  expect((await overview()).gaps).toEqual([{ build: "g1", hardware: "A100", planned: 0 }]);
  await own.api.history([line("g2", "gap", { hardware: "A100" })]);
  expect((await overview()).gaps).toEqual([]);
});

test("Failures leaves out excluded runs, and a date does not move when one was first seen", async () => {
  const runs = [];
  for (const day of [1, 2, 3, 4])
    runs.push(...(await crash({ model: "dated", build: `d${day}`, startedAt: `2025-03-0${day}` })));
  await own.api.runs({ "server.log": CLEAN_LOG }, { model: "dated", startedAt: "2025-03-05" });
  await own.api.write("PUT", `/runs/${runs[0].id}/exclusion`, { reason: "A bad node" });
  const first = { firstSeen: "2025-03-02T00:00:00.000Z", firstBuild: "d2" };
  expect((await own.api.get("/failures?model=dated")).items).toMatchObject([{ ...first, runsHit: 3, runsMade: 4 }]);
  expect((await own.api.get("/failures?model=dated&from=2025-03-04")).items).toMatchObject([
    { ...first, runsHit: 1, runsMade: 2 },
  ]);
});

test("naming another main branch judges its history, and naming the old one puts it back @long", async () => {
  const runs = await own.api.history(nightlies("trunk", [...steady(10), 3000], () => ({ branch: "trunk" })));
  const regressed = async () =>
    (await own.api.get(`/runs?id=${runs.at(-1).id}&countsFor=build`)).items[0].regressions.length > 0;
  const open = async () => (await own.api.get("/regressions?model=trunk")).counts.open;
  const { branches } = await own.api.get("/settings");
  expect([await regressed(), await open()]).toEqual([false, 0]);
  await own.api.write("PUT", "/settings/branches", { main: ["trunk"], release: ["main"] });
  expect([await regressed(), await open()]).toEqual([true, 1]);
  expect((await own.api.get("/builds?limit=500")).items.find(({ name }) => name === "r2")).toMatchObject({
    branchRole: "release",
  });
  await own.api.write("PUT", "/settings/branches", branches);
  expect([await regressed(), await open()]).toEqual([false, 0]);
  expect((await own.api.json("PUT", "/settings/branches", { main: [], release: [] })).body.detail).toMatch(
    /main must name a branch/,
  );
});
