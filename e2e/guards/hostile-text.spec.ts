/** One run with markup, formulas and terminal codes in every place that takes text, followed wherever it is shown. */
import { parse } from "csv-parse/sync";
import { SaxesParser } from "saxes";
import { FATAL_LOG } from "../../lib/formats/testing/samples";
import { folderWith, resultOf, startReceiver, stressboard } from "../support/command";
import { tarOf } from "../support/packing";
import { settled } from "../support/pages";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard({ env: { STRESSBOARD_WEBHOOK_QUIET_SECONDS: "1" } });
const MARKUP = `"'><img src=x id=planted>`;
const HOSTILE = `=1+1 ${MARKUP} <!here> [a](javascript:1) |]]>\x1b[2J\x9b1m\u202e\r\nPASS`;
const FILE = `=${MARKUP}\r\nx-planted: 1;\x1b[2J.log`;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for
const STEERING = /[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]|^PASS$/m;
const texts = {
  hardware: MARKUP,
  variant: HOSTILE,
  branch: HOSTILE,
  test: `t.py::test[${HOSTILE}]`,
  labels: { [HOSTILE]: HOSTILE },
};
const FILES = {
  "run.json": JSON.stringify(resultOf(HOSTILE, 500, { ...texts, build: HOSTILE })),
  [FILE]: FATAL_LOG.replace("out of memory", `out of memory ${HOSTILE.replace("\r\n", " ")}`),
  "page.html": "<script>document.title = 'ran'</script>",
};
const COMPARED = new URLSearchParams({ base: "build:sound", head: `build:${HOSTILE}` });
let run;
let slack: Awaited<ReturnType<typeof startReceiver>>;

test.beforeAll(async () => {
  slack = await startReceiver();
  await own.api.write("POST", "/webhooks", { url: slack.url, format: "slack" });
  await own.api.history([resultOf(HOSTILE, 1000, { ...texts, build: "sound" })]);
  await own.api.history([resultOf(HOSTILE, 900, { ...texts, build: "trial", experiment: MARKUP, arm: "control" })]);
  [run] = await own.api.runs({ "all.tar": await tarOf(FILES) });
});

test("a link is http or https, wherever one is taken", async () => {
  const { api } = own;
  for (const link of [
    "javascript:alert(1)",
    " JavaScript://a.example/%0aalert(1)",
    "data:text/html,a",
    "//a.example",
  ]) {
    const answers = [
      await api.post({}, { outcome: "passed", ciUrl: link }),
      await api.post({ "run.json": JSON.stringify({ outcome: "passed", ciUrl: link }) }),
      await api.json("PATCH", `/runs/${run.id}`, { ciUrl: link }),
      await api.json("PATCH", `/failures/${run.findings[0].signature}`, { bug: link }),
      await api.json("PUT", "/regressions/any/acceptance", { reason: "Expected", bug: link }),
      await api.json("POST", "/waivers", { test: "t.py", reason: "Known", expiresAt: "2999-01-01", bug: link }),
      await api.json("PUT", "/settings/general", { repositoryUrl: link }),
      await api.json("POST", "/webhooks", { url: link }),
    ];
    for (const { body } of answers)
      expect(body).toMatchObject({ status: 422, detail: expect.stringContaining("http") });
  }
});

test("a file is only ever a download, and its name cannot add a header", async () => {
  for (const { sha256 } of run.artifacts)
    for (const query of ["", `?${new URLSearchParams({ name: `${FILE}.html` })}`]) {
      const { status, headers } = await own.api.send("GET", `/artifacts/${sha256}${query}`);
      expect([status, headers.has("x-planted")]).toEqual([200, false]);
      expect(Object.fromEntries(headers)).toMatchObject({
        "content-type": "application/octet-stream",
        "content-disposition": expect.stringMatching(/^attachment; filename="[\w. -]+"; filename\*=UTF-8''[\w%.!~-]+$/),
        "x-content-type-options": "nosniff",
        "content-security-policy": expect.stringContaining("default-src 'none'"),
      });
    }
});

test("it is text in CSV, Markdown, JUnit and Slack", async () => {
  const rows: Record<string, string>[] = parse(await own.api.get("/runs.csv"), { bom: true, columns: true });
  expect(rows.map(({ model }) => model)).toEqual(Array(3).fill(`'${run.model}`));
  expect(rows.flatMap(Object.values).filter((cell) => /^[=+@]/.test(cell))).toEqual([]);

  const markdown = await own.api.get(`/compare.md?${COMPARED}`);
  expect(markdown).toContain("&lt;img src=x id=planted&gt;");
  expect(markdown.replaceAll("<br>", "")).not.toMatch(/<|[^\\]\]\(javascript/);

  const [junit, parser, tags] = [await own.api.get(`/compare.xml?${COMPARED}`), new SaxesParser(), []];
  parser.on("opentag", (tag) => tags.push(tag));
  parser.write(junit).close();
  expect(tags.map(({ name }) => name).join()).toBe("testsuites,testsuite,testcase,failure,testcase,failure");
  expect(tags[4].attributes.name).toContain(MARKUP);

  await expect.poll(() => slack.seen.length).toBe(1);
  const { text, blocks } = JSON.parse(String(slack.seen[0].body));
  const message = [text, ...blocks.map((block) => block.text.text)].join("\n");
  expect(message).toContain("&lt;!here&gt;");
  expect(message.replaceAll(`<${own.board.url}/`, "")).not.toContain("<");
  for (const output of [markdown, junit, message]) expect(output).not.toMatch(STEERING);
});

test("it cannot steer a terminal", async () => {
  const results = folderWith(FILES);
  await own.api.write("POST", "/tokens", { name: HOSTILE, role: "read" });
  const commands = [
    ["push", results],
    ["push", results, "--json"],
    ["compare", "sound", HOSTILE],
    ["token", "list"],
  ];
  for (const command of commands) {
    const { output } = await stressboard(own.board.url, command);
    expect(output, command[0]).toContain("id=planted");
    expect(output, command[0]).not.toMatch(STEERING);
  }
});

test("it is text in pages, which work under a policy that lets no planted script run", async ({ page }) => {
  const { url } = own.board;
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", ({ blockedURI }) => console.error(`Blocked: ${blockedURI}`)),
  );
  const faults: string[] = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  const pages = [
    "/runs",
    "/failures",
    "/experiments",
    `/release?${COMPARED}`,
    `/runs/${run.id}/logs`,
    `/runs/${run.id}`,
  ];
  for (const address of pages) {
    await page.goto(url + address);
    await settled(page);
    await expect(page.locator("#planted, a[href^='javascript' i]"), address).toHaveCount(0);
    await expect(page.locator("main"), address).toContainText(MARKUP);
    expect(faults, address).toEqual([]);
  }
  await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
  });
  await expect.poll(() => faults).toContain("Blocked: inline");
  expect(await page.title()).not.toBe("ran");
  const policies = [await fetch(url), await fetch(url)].map(({ headers }) => headers.get("content-security-policy"));
  expect(policies[0], "each answer has a nonce of its own").not.toBe(policies[1]);
});
