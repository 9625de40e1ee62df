/** Runs that the first release got wrong. It made the backup itself, and each run's build says what was done to it. */
import fs from "node:fs";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const runOf = async (build: string) => (await own.api.get(`/runs?build=${build}`)).items[0];
const edit = async (build: string, fields) => own.api.write("PATCH", `/runs/${(await runOf(build)).id}`, fields);

test.beforeAll(async () => {
  const backup = fs.readFileSync(new URL("first-release/backup.tar.gz", import.meta.url));
  expect((await own.api.send("POST", "/restore", backup)).body).toMatchObject({ damaged: [] });
});

test("an edited run gets the rules of its day from the audit trail", async () => {
  // The rule for Ruled-1B was added, replaced and removed, with a run under a mistyped model before and after each.
  const thresholds = [];
  for (const day of [0, 1, 2, 3])
    thresholds.push((await edit(`mistyped-${day}`, { model: "Ruled-1B" })).accuracyThreshold);
  expect(thresholds).toEqual([null, 0.9, 0.5, null]);
  expect(await edit("ruled", { variant: "edited" })).toMatchObject({ verdict: "fail", accuracyThreshold: 0.9 });
});

test("a rule that was in force at the upgrade holds for a new run's edits", async () => {
  const scores = [{ task: "gsm8k", value: 0.1 }];
  await own.api.history([{ build: "new", model: "typo", scores }]);
  expect(await edit("new", { model: "Standing-1B" })).toMatchObject({ verdict: "fail", accuracyThreshold: 0.7 });
});

test("a reparse undoes what late uploads loosened, and keeps the limits that runs were judged by", async () => {
  expect(await runOf("loosened")).toMatchObject({ verdict: "pass", experiment: "x" });
  expect(await own.api.write("POST", "/reparse", {})).toMatchObject({ problems: [] });
  expect(await runOf("loosened")).toMatchObject({ verdict: "fail", experiment: null, maxErrorRate: null, gpus: 8 });
  expect(await runOf("ruled")).toMatchObject({ verdict: "fail", accuracyThreshold: 0.9 });
  expect(await runOf("two-logs")).toMatchObject({
    artifacts: [{ name: "server.log" }, { name: "server (2).log" }],
    findings: [{ file: "server (2).log" }],
  });
  const ahead = await runOf("ahead");
  expect(ahead.startedAt).toBe(ahead.receivedAt);
});
