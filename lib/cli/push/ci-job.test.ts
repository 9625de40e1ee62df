/** The plugin's tests/test_detect.py reads the same table. */
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import systems from "@/clients/pytest/tests/ci_jobs.json";
import { describeJob } from "./ci-job";

describe.each(systems)("on $system", ({ env: shared, jobs }) => {
  test.each(jobs)("the branch and commit of $name", ({ env, event, fields }) => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "stressboard-test-"));
    onTestFinished(() => fs.rmSync(folder, { recursive: true }));
    const file = path.join(folder, "event.json");
    if (event) fs.writeFileSync(file, JSON.stringify(event));
    expect(describeJob({ ...shared, ...env, GITHUB_EVENT_PATH: file }).fields).toEqual(fields);
  });
});
