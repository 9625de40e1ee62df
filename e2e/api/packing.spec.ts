import { gzipSync } from "node:zlib";
import { CLEAN_LOG, FATAL_LOG, resultsJson, summaryJson } from "../../lib/formats/testing/samples";
import { compressed, tarOf, zipOf } from "../support/packing";
import { expect, test } from "../support/test";

const names = (body) => body.files.map(({ name }) => name);

test("a sweep is the same runs in any order or packing", async ({ api }) => {
  const model = "Packing-Sweep";
  const files = {
    "night/c8/s.json": summaryJson({ model }),
    "night/c16/s.json": summaryJson({ model, concurrency: 16 }),
    "night/eval/r.json": resultsJson(0.9, model),
    "server.log": CLEAN_LOG,
  };
  const renamed = (rename, pack = (text) => text) =>
    Object.fromEntries(
      Object.entries(files)
        .reverse()
        .map(([name, text]) => [rename(name), pack(text)]),
    );
  const runs = await api.runs(files);
  expect(runs).toMatchObject(
    [8, 16].map((concurrency) => ({
      concurrency,
      verdict: "pass",
      scores: [{ value: 0.9 }],
      logs: [{ file: "server.log" }],
    })),
  );
  const retries = [
    await api.post(renamed((name) => name)),
    await api.post(renamed((name) => `${name}.gz`, gzipSync)),
    await api.post({ "-": gzipSync(await tarOf(renamed((name) => `./${name}`))) }),
    await api.post(
      renamed(
        (name) => `${name}.zst`,
        (text) => compressed("zstd", text),
      ),
    ),
    await api.post({ "all.tar.zst": compressed("zstd --long", await tarOf(files)) }),
    await api.post({ "all.txz": compressed("xz", await tarOf(files)) }),
    await api.post({ "all.zip": await zipOf({ ...files, "__MACOSX/._server.log": "litter" }) }),
    await api.send("POST", "/runs", await tarOf(files)),
  ];
  for (const { status, body } of retries)
    expect([status, body.runs.map(({ id }) => id)]).toEqual([200, runs.map(({ id }) => id)]);
});

test("an archive inside another is a folder, and a wheel is not", async ({ api }) => {
  const packed = await zipOf({
    "c8.tgz": gzipSync(await tarOf({ "s.json": summaryJson({ model: "Packing-Nested" }) })),
    "engine-1.0-py3-none-any.whl": await zipOf({ "tests/server.log": FATAL_LOG }),
  });
  const { body } = await api.post({ "job.zip": packed });
  expect([names(body), body.runs[0].verdict]).toEqual([["c8/s.json", "engine-1.0-py3-none-any.whl"], "pass"]);
});

test("two archives with the same paths overwrite nothing", async ({ api }) => {
  const packed = (concurrency: number) => tarOf({ "s.json": summaryJson({ model: "Packing-Twins", concurrency }) });
  const runs = await api.runs({ "a.tar": await packed(2), "b.tar": await packed(4) });
  expect(runs.map((run) => run.concurrency)).toEqual([2, 4]);
});

test("links, devices and paths that climb out are left out, and named", async ({ api }) => {
  const good = { "s.json": summaryJson({ model: "Packing-Links" }) };
  const special = [
    { name: "soft.log", type: "symlink", linkname: "../elsewhere.log" },
    { name: "hard.log", type: "link", linkname: "s.json" },
    { name: "pipe", type: "fifo" },
  ] as const;
  const { body } = await api.post({ a: await tarOf({ ...good, "../up.log": FATAL_LOG }, [...special]) });
  expect(names(body)).toEqual(["s.json"]);
  expect(body.warnings.join()).toContain("soft.log, hard.log, pipe and up.log");
  const linked = await api.post(
    { ...good, a: await zipOf({ "soft.log": "../elsewhere.log" }, { mode: 0o120777 }) },
    { build: "zip" },
  );
  expect(names(linked.body)).toEqual(["s.json"]);
});

test("an archive that is cut or has a flipped bit is refused, never read in part", async ({ api }) => {
  const files = { "s.json": summaryJson({ model: "Packing-Cut" }), "server.log": FATAL_LOG };
  const [plain, zip] = [await tarOf(files), await zipOf(files, { compress: false })];
  const flipped = Buffer.from(zip.toString("latin1").replace("2048", "2049"), "latin1");
  for (const broken of [
    plain.subarray(0, -2048),
    plain.subarray(0, 700),
    gzipSync(plain).subarray(0, -30),
    compressed("zstd", plain).subarray(0, -2),
    compressed("xz", plain).subarray(0, -2),
    zip.subarray(0, -30),
    flipped,
  ]) {
    const { status, body } = await api.send("POST", "/runs", broken);
    expect([status, body.detail]).toEqual([422, expect.stringContaining("cannot be unpacked")]);
  }
});

test("secrets are masked before storing, even in a damaged archive, and no line moves", async ({ api }) => {
  const files = (secret: string) => ({
    "s.json": summaryJson(
      { model: "Packing-Secrets" },
      { cli_command: `aiperf --api-key "${secret}" -u http://ci:${secret}@node` },
    ),
    "server.log": `HF_TOKEN=${secret}\r\n${FATAL_LOG}`,
    "windows.log": Buffer.from(`\ufeffAuthorization: Bearer ${secret}\r\n`, "utf16le"),
  });
  const cut = gzipSync(`password=hunter2hunter2\n${CLEAN_LOG}`).subarray(0, -8);
  const { body } = await api.post(
    { ...files("hunter2hunter2"), "old.log.gz": cut },
    { "env.API_KEY": "hunter2hunter2" },
  );
  expect(JSON.stringify(body)).not.toContain("hunter2");
  expect(body.warnings.join()).toContain("5 secrets were masked");
  expect(body.runs[0].findings[0]).toMatchObject({ file: "server.log", line: 4 });
  const wanted = { ...files("<redacted>"), "old.log.gz": `password=<redacted>\n${CLEAN_LOG}` };
  for (const { name, sha256 } of body.runs[0].artifacts)
    expect((await api.send("GET", `/artifacts/${sha256}`)).bytes, name).toEqual(Buffer.from(wanted[name]));
});

test("tests and files that differ only in a secret stay apart, and neither secret is kept", async ({ api }) => {
  const nameOf = (secret: string) => `test_login[https://ci:${secret}@host]`;
  const files = {
    "junit.xml": `<testsuite>
      <testcase classname="test_masked" name="${nameOf("hunter2")}"><failure message="refused"/></testcase>
      <testcase classname="test_masked" name="${nameOf("hunter3")}"/>
    </testsuite>`,
    "api_key=hunter2.txt": "one",
    "api_key=hunter3.txt": "other",
  };
  const fields = { build: "masked-names", "label.password=hunter4": "1", "token=hunter5": "1" };
  const { body } = await api.post(files, fields);
  const failed = body.runs.find(({ outcome }) => outcome === "failed");
  expect(body.runs.map(({ outcome }) => outcome).sort()).toEqual(["failed", "passed"]);
  expect(new Set(names(body)).size).toBe(3);
  const retry = await api.post(files, fields);
  expect([retry.status, retry.body.runs.map(({ id }) => id)]).toEqual([200, body.runs.map(({ id }) => id)]);

  const [posted] = await api.runs({}, { test: `test_masked.py::${nameOf("hunter2")}`, outcome: "passed" });
  expect(posted.test).toBe(failed.test);
  const late = await api.post({ "password=hunter6.log": CLEAN_LOG }, {}, `/runs/${failed.id}/artifacts`);
  const refused = await api.post({ "password=hunter7.txt": "notes" });
  expect([late.status < 300, refused.status]).toEqual([true, 422]);
  const stored = await Promise.all(failed.artifacts.map(({ sha256 }) => api.get(`/artifacts/${sha256}`)));
  expect(JSON.stringify([body, late.body, refused.body, stored, await api.get("/audit")])).not.toContain("hunter");
});

test("a planned test whose id holds a secret is masked as its run is", async ({ api }) => {
  const [build, id] = ["masked-plan", "test_masked.py::test_plan[ci:hunter2@host]"];
  await api.write("POST", `/builds/${build}/planned-tests`, { tests: [id] });
  await api.send("PUT", `/plans/${build}`, id);
  await api.runs({}, { build, test: id, outcome: "passed" });
  const compared = await api.get(`/compare?base=build:${build}&head=build:${build}&plan=${build}`);
  expect(compared.coverage.tests.map(({ state }) => state)).toEqual(["ran"]);
  expect(JSON.stringify([compared, await api.get(`/plans/${build}`)])).not.toContain("hunter");
});
