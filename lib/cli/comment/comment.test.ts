import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { keepComment, type Wanted } from "./comment";
import { pullRequestOf } from "./pull-request";
import { FORGE_TOKEN, startForge } from "./testing/forge";

vi.mock("node:timers/promises", () => ({ setTimeout: vi.fn(async () => {}) }));
beforeEach(() => void vi.mocked(sleep).mockClear());
const waits = () => vi.mocked(sleep).mock.calls.map(([ms = 0]) => ms / 1000);

async function standIn(name: "GitHub" | "GitLab") {
  const forge = await startForge(name);
  onTestFinished(forge.stop);
  const say = (text: string, more: Partial<Wanted> = {}, env = {}) =>
    keepComment({ key: "all", text, ...more }, { ...forge.variables, ...env }, { retries: 5 });
  const texts = () => forge.comments.filter(({ by }) => by.type === "Bot").map(({ body }) => body.split("\n")[1]);
  return Object.assign(forge, { say, texts });
}

describe.each(["GitHub", "GitLab"] as const)("on %s", (name) => {
  test("one comment is kept, on whichever page it is, and an unchanged one is not written", async () => {
    const forge = await standIn(name);
    for (let at = 0; at < 250; at++) forge.add(`Remark ${at}`);
    expect(await forge.say("first")).toBe(`Posted a comment on ${name}.`);
    for (let at = 0; at < 100; at++) forge.add(`Reply ${at}`);
    for (const text of ["second", "second"]) await forge.say(text);
    expect(forge.texts()).toEqual(["second"]);
    expect(forge.requests.filter((method) => method !== "GET")).toHaveLength(2);
  });

  test("a person's copy or quote is left alone, and so is another comparison's comment", async () => {
    const forge = await standIn(name);
    await forge.say("first");
    const pasted = forge.comments.pop()?.body ?? "";
    forge.add(pasted);
    forge.add(`> ${pasted}`);
    await forge.say("on B200", { key: "B200" });
    for (const text of ["second", "third"]) await forge.say(text);
    expect(forge.texts()).toEqual(["on B200", "third"]);
    expect(forge.comments.slice(0, 2).map(({ body }) => body)).toEqual([pasted, `> ${pasted}`]);
  });

  test("a read-only token is a warning that says what to do, and is not tried again", async () => {
    const forge = await standIn(name);
    forge.readOnly = true;
    expect(await forge.say("first")).toMatch(/^Warning: .*answered 403.*(?:fork|api scope)/);
    expect(forge.requests).toEqual(["GET", "POST"]);
  });

  test("a comment whose answer was lost is not posted twice", async () => {
    const forge = await standIn(name);
    forge.faults.push({ method: "POST", status: 502, afterwards: true });
    await forge.say("first");
    expect(forge.texts()).toEqual(["first"]);
  });

  test("two that were posted at once are both kept up to date", async () => {
    const forge = await standIn(name);
    await Promise.all([forge.say("first"), forge.say("first")]);
    await forge.say("second");
    expect(new Set(forge.texts())).toEqual(new Set(["second"]));
  });
});

const NOON = Date.UTC(2026, 0, 1, 12);
const date = new Date(NOON).toUTCString();
const resetIn = (seconds: number) => `${NOON / 1000 + seconds}`;

test.each([
  [403, { "retry-after": "7" }, "", 7],
  [403, { date, "x-ratelimit-remaining": "0", "x-ratelimit-reset": resetIn(30) }, "", 30],
  [403, {}, "You have exceeded a secondary rate limit", 60],
  [429, { date, "ratelimit-remaining": "0", "ratelimit-reset": resetIn(12) }, "", 12],
  [429, { date, "retry-after": new Date(NOON + 5000).toUTCString() }, "", 5],
])("a rate limit is waited out: %i %j", async (status, headers, message, seconds) => {
  const forge = await standIn("GitHub");
  forge.faults.push({ method: "POST", status, headers, message });
  await forge.say("first");
  expect([waits(), forge.texts()]).toEqual([[seconds], ["first"]]);
});

test("a long rate limit is not waited for, and a forge that stays down is given up", async () => {
  const forge = await standIn("GitHub");
  forge.faults.push({
    status: 403,
    headers: { date, "x-ratelimit-remaining": "0", "x-ratelimit-reset": resetIn(1800) },
  });
  expect(await forge.say("first")).toMatch(/^Warning: .*lifts in 1800 s/);
  expect(waits()).toEqual([]);
  forge.stop();
  expect(await forge.say("first")).toMatch(/^Warning: .*Cannot reach/);
  expect(waits()).toEqual([0.5, 1, 2]);
});

test("the token is never told, nor sent where an answer points", async () => {
  const [forge, other] = [await standIn("GitHub"), await standIn("GitHub")];
  forge.faults.push(
    { status: 401, message: `Bad token ${FORGE_TOKEN}` },
    { status: 307, headers: { location: other.url } },
  );
  const said = [
    await forge.say("a"),
    await forge.say("b"),
    await forge.say("c", {}, { GITHUB_TOKEN: `${FORGE_TOKEN}\nx` }),
  ];
  for (const each of said) expect(each).toMatch(/^Warning/);
  expect(said.join()).not.toContain(FORGE_TOKEN);
  expect(other.requests).toEqual([]);
});

test("a comment that only replaces starts none, and one that was deleted meanwhile is posted again", async () => {
  const forge = await standIn("GitHub");
  expect(await forge.say("broken", { onlyToReplace: true })).toBeNull();
  await forge.say("first");
  await forge.say("broken", { onlyToReplace: true });
  expect(forge.texts()).toEqual(["broken"]);
  forge.faults.push({ method: "PATCH", status: 404 });
  expect(await forge.say("again")).toBe("Posted a comment on GitHub.");
});

test.each([
  ["GitHub", { GITHUB_TOKEN: "" }, "GITHUB_TOKEN is not set"],
  ["GitHub", { GITHUB_API_URL: "" }, "GITHUB_API_URL is not set"],
  ["GitHub", { GITHUB_REF: "refs/heads/main" }, "not for a pull request"],
  ["GitLab", { GITLAB_TOKEN: "", CI_JOB_TOKEN: "job" }, "CI_JOB_TOKEN may only read"],
  ["GitLab", { GITLAB_CI: "", CI_API_V4_URL: "" }, "not a job of GitHub Actions or GitLab"],
] as const)("on %s, %j is a warning and sends nothing", async (name, env, warning) => {
  const forge = await standIn(name);
  expect(await forge.say("first", {}, env)).toContain(warning);
  expect(forge.requests).toEqual([]);
});

test.each([
  [{ pull_request: { number: 3 } }, undefined, 3],
  [{ issue: { number: 4, pull_request: { url: "a" } } }, undefined, 4],
  [{ workflow_run: { pull_requests: [{ number: 5 }] } }, undefined, 5],
  [{ workflow_run: { pull_requests: [] } }, "6", 6],
])("the event %j names its pull request", async (event, given, number) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "event-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const GITHUB_EVENT_PATH = path.join(folder, "event.json");
  fs.writeFileSync(GITHUB_EVENT_PATH, JSON.stringify(event));
  const env = { ...(await standIn("GitHub")).variables, GITHUB_REF: "refs/heads/main", GITHUB_EVENT_PATH };
  expect(pullRequestOf(env, given).comments).toBe(`/repos/acme/engine/issues/${number}/comments`);
});
