import { parse } from "csv-parse/sync";
import { FIELD_DIMENSIONS } from "../../lib/domain/runs/dimensions";
import { line } from "../support/release";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const SIZES = [128, "64", 8, "auto", undefined];
const get = (route: string, params: object) => own.api.get(`${route}?${new URLSearchParams(params)}`);
const builds = async (params: object) =>
  (await get("/run-rows", { order: "asc", ...params })).items.map(({ build }) => build);

test.beforeAll(async () => {
  const runs = await own.api.history(
    SIZES.map((size, at) =>
      line(`b${at}`, "Table-1B", {
        gpus: 8 - at,
        streaming: at % 2 === 0,
        profile: { "kv.size": size, ...(at === 0 && { top_k: "-1" }) },
        ...(at === 1 && { max: { "ttft.p75": 99 } }),
        env: { torch: at === 0 ? "2.10" : "2.1" },
        labels: { "it's": at < 2 ? "=1+1" : "plain" },
        metrics: { output_throughput: 100 * (at + 1), "ttft.p75": 50 - at, own_rate: at },
        ...(at === 4 && { experiment: "revert", arm: "control" }),
      }),
    ),
  );
  await own.api.write("PUT", `/runs/${runs[3].id}/exclusion`, { reason: "A bad node" });
});

test("any field, setting, label or metric filters", async () => {
  for (const [params, expected] of [
    [{ gpus: "7" }, "b1"],
    [{ gpus: "5..6" }, "b2 b3"],
    [{ isl: "1..", gpus: "7.." }, "b0 b1"],
    [{ concurrency: "..0" }, ""],
    [{ receivedAt: "2020-01-01..", gpus: "8" }, "b0"],
    [{ receivedAt: "..2020-01-01" }, ""],
    [{ streaming: "false" }, "b1 b3"],
    [{ "profile.kv.size": "64" }, "b1"],
    [{ "profile.kv.size": "10.." }, "b0 b1"],
    [{ "profile.kv.size": "auto" }, "b3"],
    [{ "env.torch": "2.10" }, "b0"],
    [{ "label.it's": "=1+1" }, "b0 b1"],
    [{ "ttft.p75": "..47", output_throughput: "450.." }, "b4"],
    [{ "metrics.own_rate": "0" }, "b0"],
    [{ without: "profile.kv.size" }, "b4"],
    [{ countsFor: "tally" }, "b0 b1 b2"],
    [{ "unknown.key": "1" }, "b0 b1 b2 b3 b4"],
  ])
    expect((await builds(params)).join(" "), JSON.stringify(params)).toBe(expected);
});

test("a wrong filter, order or column is refused by name", async () => {
  for (const [query, detail] of [
    ["gpus=many", /gpus must be a number, or a range/],
    ["sort=speed", /sort must be a field, a metric/],
    ["columns=gpus,speed", /columns must be a field/],
    ["streaming=yes", /streaming must be true or false/],
    ["concurrency=few..many", /concurrency must be a number, or a range/],
    ["receivedAt=today", /receivedAt must be an ISO 8601 time/],
  ]) {
    const { status, body } = await own.api.send("GET", `/run-rows?${query}`);
    expect([status, body.detail]).toEqual([422, expect.stringMatching(detail)]);
  }
});

test("every dimension sorts a page at a time, and groups into lists of its counts", async () => {
  const keys = (await get("/dimensions", {})).items.map(({ key }) => key);
  expect(keys).toEqual(
    expect.arrayContaining(["gpus", "profile.kv.size", "env.torch", "ttft.p75", "metrics.own_rate"]),
  );
  for (const key of keys) {
    const paged = [];
    for (let cursor = ""; cursor !== null; ) {
      const page = await get("/run-rows", { sort: key, order: "asc", limit: 2, cursor });
      paged.push(...page.items.map(({ build }) => build));
      cursor = page.nextCursor;
    }
    expect(paged, key).toEqual(await builds({ sort: key }));
    expect(paged, key).toHaveLength(SIZES.length);
    for (const { filter, runs } of (await get("/run-groups", { by: key })).items)
      expect(await builds(filter), key).toHaveLength(runs);
  }
  const { items } = await get("/run-rows", {
    sort: "profile.kv.size",
    order: "asc",
    columns: "profile.kv.size,ttft.p75",
  });
  expect(items.map(({ values }) => values["profile.kv.size"])).toEqual(["auto", 8, "64", 128, null]);
});

test("a group's median leaves out what does not count, and is null with nothing left", async () => {
  const { items } = await get("/run-groups", { by: "env.torch", measures: "output_throughput,score" });
  expect(items).toMatchObject([
    { group: { "env.torch": "2.10" }, runs: 1, measured: 1, medians: { output_throughput: 100, score: null } },
    { group: { "env.torch": 2.1 }, runs: 4, measured: 2, medians: { output_throughput: 250 } },
  ]);
});

test("an export marks excluded runs and trials, and takes more columns", async () => {
  const rows = parse(await get("/runs.csv", { order: "asc", columns: "label.it's,gpus" }), {
    columns: true,
    bom: true,
  });
  expect(Object.keys(rows[0])).toEqual(expect.arrayContaining(FIELD_DIMENSIONS.map(({ key }) => key)));
  expect(Object.keys(rows[0]).slice(34, 37)).toEqual(["score.samples", "regressions", "output_throughput"]);
  expect(rows[0]).toMatchObject({ verdict: "pass", excluded: "", experiment: "", "label.it's": "'=1+1" });
  expect(rows.slice(3)).toMatchObject([{ excluded: "A bad node" }, { experiment: "revert", arm: "control" }]);
});

test("an export has every setting, label, metric and limit, after the released columns", async () => {
  const rows = parse(await get("/runs.csv", { order: "asc" }), { columns: true, bom: true });
  const names = Object.keys(rows[0]);
  expect([42, 82, 87, 101].map((at) => names[at])).toEqual(["ttft.mean", "duration", "excluded", "maxAccuracyDrop"]);
  expect(rows.slice(0, 2)).toMatchObject([
    {
      "profile.kv.size": "128",
      "profile.top_k": "-1",
      "env.torch": "2.10",
      "metrics.own_rate": "0",
      "max.ttft.p75": "",
    },
    { "profile.top_k": "", "label.it's": "'=1+1", "ttft.p75": "49", "max.ttft.p75": "99" },
  ]);
});

test("the usual columns stay put when the list is sorted or its page turned", async () => {
  const usualOf = async (params: object) => (await get("/run-rows", { usual: true, limit: 2, ...params })).usual;
  const [first, sorted] = [await usualOf({}), await usualOf({ sort: "gpus", limit: 1, order: "asc" })];
  expect(first.differing).toEqual(expect.arrayContaining(["gpus", "build"]));
  expect(sorted.differing).toEqual([]);
  expect((await usualOf({ sort: "gpus", limit: 1 })).differing, "the latest run has a say").toContain("gpus");
});
