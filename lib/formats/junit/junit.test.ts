import { expect, test } from "vitest";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { junitXml } from "@/lib/formats/testing/samples";
import { judgeFiles, readContent } from "@/lib/services/ingest/testing/judge-files";

const REPORT = FIXTURES["junit.pytest.xml"];

test("each test is a run, with its id, outcome, message and captured output", async () => {
  expect(await judgeFiles({ upload: REPORT })).toMatchObject([
    { test: "serve/test_api.py::TestChat::test_reply[a.b-1]", verdict: "pass", testSeconds: 2.5, findings: [] },
    { outcome: "skipped", outcomeMessage: "needs 8 GPUs", verdict: "invalid" },
    { outcome: "failed", outcomeMessage: "assert 3 == 0", findings: [{ severity: "fatal", line: 10 }] },
    { outcome: "timeout", verdict: "invalid" },
    { outcome: "error", verdict: "invalid" },
  ]);
});

test("a report that is cut short passes none of its tests", async () => {
  const runs = await judgeFiles({ upload: REPORT.slice(0, REPORT.indexOf("<skipped")) });
  expect(runs).toMatchObject([{ outcome: "passed", verdict: "invalid" }]);
});

test("a report with no tests is no run", async () => {
  expect(await judgeFiles({ upload: junitXml() })).toEqual([]);
});

test("entities are never expanded", async () => {
  const xml = '<!DOCTYPE t [<!ENTITY a "aa">]><testsuite><testcase name="&a;"/></testsuite>';
  expect((await readContent(xml)).evidence).toEqual({ damage: expect.stringContaining("XML entities") });
});

test("the test that pytest was interrupted in is an invalid run", async () => {
  const report = junitXml(["t.py::test_one"]).replace("</testsuite>", '<testcase time="0.000" /></testsuite>');
  expect(await judgeFiles({ upload: report })).toMatchObject([
    { test: "t.py::test_one", verdict: "pass" },
    { verdict: "invalid", summary: expect.stringContaining("interrupted") },
  ]);
});

test.each([
  ["run", "pass"],
  ["notrun", "invalid"],
  ["disabled", "invalid"],
])("a test whose status is %s is %s", async (status, verdict) => {
  const report = `<testsuite><testcase classname="Cache" name="Evicts" status="${status}"/></testsuite>`;
  expect(await judgeFiles({ upload: report })).toMatchObject([{ verdict }]);
});

test.each([
  ['<error message="no GPU"/>', "invalid"],
  ["<failure>no GPU</failure>", "fail"],
  ['<testcase name="" classname=""><failure message="no GPU"/></testcase>', "fail"],
])("a failure outside any test is a run of its own: %s", async (outside, verdict) => {
  const report = `<testsuite>${outside}<properties/><testcase classname="Cache" name="Evicts"/></testsuite>`;
  expect(await judgeFiles({ upload: report })).toMatchObject([
    { test: "Suite set-up or teardown", outcomeMessage: "no GPU", verdict },
    { test: "Cache::Evicts", verdict: "pass" },
  ]);
});

test("attempts that pytest ran again are no passes", async () => {
  const report = junitXml(["t.py::broken"], ["t.py::flaky"], ["t.py::broken", "<failure/>"], ["t.py::flaky"]);
  const runs = await judgeFiles({ upload: report });
  expect(runs.map(({ test, verdict }) => `${test} ${verdict}`)).toEqual(["t.py::broken fail", "t.py::flaky pass"]);
  expect(runs[1].warnings.join()).toContain("ran broken and flaky again");
});
