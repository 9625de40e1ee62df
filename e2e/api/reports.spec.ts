import { SaxesParser } from "saxes";
import { resultOf, startReceiver, stressboard } from "../support/command";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const ODD = "a|b <img src=x> [c](d) @team #12 \x1b[2J\nPASS";
const FAILING = { requests: { ok: 50, errored: 50 } };
const compare = (...args: string[]) => stressboard(own.board.url, ["compare", ...args]);

/** Each test case's name, with the tag inside it. The parser refuses anything that is not well formed. */
function resultsIn(xml: string) {
  const tags = [];
  const parser = new SaxesParser();
  parser.on("opentag", (tag) => tags.push(tag));
  parser.write(xml).close();
  return Object.fromEntries(
    tags.flatMap(({ name, attributes }, at) =>
      name === "testcase" ? [[attributes.name.split(" ")[0], tags[at + 1].name]] : [],
    ),
  );
}

test.beforeAll(async () => {
  const build = (name: string, day: number, results: object[]) =>
    own.api.history(results.map((result) => ({ ...result, build: name, startedAt: `2026-03-0${day}T00:00:00Z` })));
  const all = [resultOf("steady"), resultOf("slower", 1000, { variant: ODD }), resultOf("dropped"), resultOf("known")];
  await build("base", 1, all);
  await build("same", 2, all);
  await build("partial", 3, all.slice(1));
  const worse = await build("worse", 4, [
    all[0],
    resultOf("slower", 700, { variant: ODD }),
    resultOf("known", 1000, FAILING),
  ]);
  const { caseId } = worse.find(({ model }) => model === "known");
  await own.api.write("POST", "/waivers", {
    caseId,
    bug: "https://bugs.example/1",
    reason: "Being fixed",
    expiresAt: new Date(Date.now() + 86_400_000),
  });
});

test("the exit status is the verdict", async () => {
  expect(await compare("base", "same")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^PASS +build same against/),
  });
  expect(await compare("build:base", "partial")).toMatchObject({
    status: 2,
    stdout: expect.stringContaining("missing  steady"),
  });
  const failed = await compare("base", "worse", "--json");
  expect([failed.status, JSON.parse(failed.stdout)]).toEqual([
    1,
    await own.api.get("/compare?base=build:base&head=build:worse"),
  ]);
  expect((await compare("base", "worse", "--model", "steady")).status).toBe(0);
  expect(await compare("base", "same", "--plan", "absent")).toMatchObject({
    status: 3,
    output: expect.stringContaining("absent"),
  });
});

test("the command and the API give the same reports, and users' text stays text", async () => {
  const reports = {};
  for (const [format, ending] of Object.entries({ table: "txt", markdown: "md", junit: "xml" })) {
    const served = await own.api.send("GET", `/compare.${ending}?base=build:base&head=build:worse`);
    expect(await compare("base", "worse", "--format", format)).toMatchObject({ status: 1, stdout: served.body });
    expect(served.headers.get("x-stressboard-verdict")).toBe("fail");
    for (const forged of ["\x1b", "\nPASS"]) expect(served.body).not.toContain(forged);
    reports[format] = served.body;
  }
  expect(reports.table).toMatch(/Output throughput \(tokens\/s\) +1,000 +700.0 +−30.0%/);
  expect(reports.markdown).toContain("a\\|b &lt;img src=x&gt; \\[c\\](d) @&#8203;team #&#8203;12");
  expect(reports.markdown).toMatch(/\| failed, waived \| \[known on B200.*Waived by admin until/);
  expect(resultsIn(reports.junit)).toEqual({
    verdict: "failure",
    slower: "failure",
    known: "skipped",
    dropped: "error",
    steady: "system-out",
  });
});

test("a build that selected no tests is red in JUnit", async () => {
  await own.api.write("POST", "/builds/same/planned-tests", { hardware: "B200", tests: [] });
  const { status, stdout } = await compare("base", "same", "--format", "junit");
  expect([status, resultsIn(stdout).verdict]).toEqual([2, "error"]);
});

test("a long Markdown report fits a pull request's comment, and says what it left out", async () => {
  const tests = Array.from({ length: 1000 }, (_, at) => `stress/test_serving.py::test_load[${at}]`);
  await own.api.write("POST", "/builds/partial/planned-tests", { hardware: "B200", tests });
  const { body } = await own.api.send("GET", "/compare.md?base=build:base&head=build:partial");
  expect(body.length).toBeLessThan(65_536);
  expect(body).toMatch(/The board has \d+ more rows\./);
});

test("a sign-off is announced", async () => {
  const receiver = await startReceiver();
  await own.api.write("POST", "/webhooks", { url: receiver.url, events: ["sign-off"] });
  const decision = { build: "worse", base: "build:base", decision: "rejected", comment: "Too slow" };
  const { id } = await own.api.write("POST", "/sign-offs", decision);
  await expect.poll(() => receiver.seen.length).toBe(1);
  expect(JSON.parse(String(receiver.seen[0].body))).toMatchObject({
    event: "sign-off",
    url: `${own.board.url}/sign-offs/${id}`,
    signOff: { build: "worse", decision: "rejected", verdict: "fail", by: "admin", comment: "Too slow" },
  });
});
