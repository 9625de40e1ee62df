import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import type { TestInfo } from "@playwright/test";
import type { Api, Fields } from "../e2e/support/api";
import { expect } from "../e2e/support/test";

/** A folder for a tool to run in. Playwright keeps it until the next run, for a look at what went wrong. */
export function resultsFolder(testInfo: TestInfo) {
  const folder = testInfo.outputPath("results");
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

export function filesNamed(folder: string, name: RegExp) {
  return fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((each) => name.test(each) && !each.includes("phases/"))
    .sort()
    .map((each) => fs.readFileSync(path.join(folder, each), "utf8"));
}

/** Posts a folder untouched, as the README's `tar | curl` line does. */
export async function postFolder(api: Api, folder: string, fields: Fields = {}) {
  const packed = execFileSync("tar", ["cz", "-C", folder, "."], { maxBuffer: 64 << 20 });
  const { status, body } = await api.post({ "-": packed }, { hardware: "H200", ...fields });
  expect(status, JSON.stringify(body)).toBe(201);
  expect(body.files.filter((file) => file.error)).toEqual([]);
  return body;
}

export async function expectNeverStored(api: Api, run, secret: string) {
  expect(JSON.stringify(run)).not.toContain(secret);
  for (const { name, sha256 } of run.artifacts)
    expect((await api.send("GET", `/artifacts/${sha256}`)).bytes.includes(secret), name).toBe(false);
}
