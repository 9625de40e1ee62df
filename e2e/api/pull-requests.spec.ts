import { FORGE_TOKEN, startForge } from "../../lib/cli/comment/testing/forge";
import { stressboard } from "../support/command";
import { nightlies, nightly, steady } from "../support/histories";
import { compare } from "../support/release";
import { expect, test } from "../support/test";

const sweep = (model: string, more = {}) =>
  [1, 8, 64].flatMap((concurrency) => nightlies(model, steady(8), () => ({ concurrency, ...more })));

test("a pull request is held against the branch's references, and its comment follows it", async ({ api, baseURL }) => {
  const push = (build: string, level: number, more = {}) =>
    api.history(
      [1, 8].map((concurrency) => nightly("pulled", 9, level, { concurrency, build, branch: "fast", ...more })),
    );
  await api.history(sweep("pulled"));
  await push("pull-other", 100, { branch: "slow" });
  await push("pull-faster", 4240);
  await push("pull-same", 4000);
  await push("pull-broken", 4000, { outcome: "failed" });
  expect(await compare(api, "branch:main", "build:pull-faster")).toMatchObject({
    verdict: "pass",
    counts: { improved: 2, missing: 0 },
    means: [{ hardware: "B200", cases: 2, change: expect.closeTo(0.06, 2) }],
  });

  const forge = await startForge("GitHub");
  const commented = (head: string, ...flags: string[]) =>
    stressboard(baseURL, ["compare", "branch:main", head, "--comment", ...flags], forge.variables);
  expect((await commented("pull-faster")).status).toBe(0);
  expect(forge.comments).toMatchObject([{ body: expect.stringContaining("| improved | [pulled on B200") }]);
  expect(await commented("pull-same")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^PASS +Nothing moved.*\n$/),
  });
  expect(forge.comments).toMatchObject([{ body: expect.stringContaining("Nothing moved in 2 cases") }]);
  expect((await commented("run:absent")).status).toBe(3);
  expect(forge.comments).toMatchObject([{ body: expect.stringContaining("could not compare") }]);

  forge.readOnly = true;
  for (const [head, status] of Object.entries({ "pull-same": 0, "pull-broken": 1, "pull-silent": 2 })) {
    const ended = await commented(head, "--json");
    expect([ended.status, JSON.parse(ended.stdout).head.name]).toEqual([status, head]);
    expect(ended.output).toContain("Warning: no comment was posted");
    expect(ended.output).not.toContain(FORGE_TOKEN);
  }
  forge.stop();
});

test("any branch can be the base, and a head never vouches for itself or borrows main's runs", async ({ api }) => {
  const branch = "release/pulled";
  await api.history([
    ...sweep("lined"),
    ...nightlies("lined", steady(4, 3000), (at) => ({ branch, build: `line-${at}` })),
  ]);
  await api.history([nightly("lined", 20, 3000, { branch: "backport", build: "lined-7" })]);
  const statuses = async (base: string, head: string, more = {}) =>
    (await compare(api, `branch:${base}`, `build:${head}`, more)).cases.map(({ status }) => status);
  expect(await statuses(branch, "lined-7")).toEqual(["steady"]);
  expect(await statuses("main", "lined-7")).toEqual(["regressed"]);
  expect(await statuses("main", "lined-7", { headBranch: "main" })).toEqual(Array(3).fill("steady"));
  expect(await statuses("main", "lined-0")).toEqual(Array(3).fill("new"));
  for (const [query, status] of [
    ["base=branch:mian&head=build:lined-7", 404],
    ["base=build:lined-7&head=branch:main", 422],
    ["base=build:lined-6&head=build:lined-7&headBranch=backport", 422],
  ])
    expect((await api.send("GET", `/compare?${query}`)).status).toBe(status);
  const signing = await api.json("POST", "/sign-offs", {
    build: "lined-7",
    base: `branch:${branch}`,
    decision: "approved",
  });
  expect(signing.status).toBe(422);
});
