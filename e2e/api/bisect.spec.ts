import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ADMIN_TOKEN, ROOT } from "../support/board";
import { closedPort, folderWith, OUTSIDE_CI } from "../support/command";
import { nightlies, nightly, steady } from "../support/histories";
import { expect, test } from "../support/test";

const [BROKEN, CAUSE, COMMITS] = [4, 6, 8];
const COMMAND = `"${process.execPath}" "${path.join(ROOT, "bin/stressboard.mjs")}"`;

/** Each commit holds the results that its test would give. One does not build, and so has none. */
function repository(model: string, url: string) {
  const cwd = folderWith();
  const git = {
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_AUTHOR_NAME: "CI",
    GIT_AUTHOR_EMAIL: "ci@example.com",
    GIT_COMMITTER_NAME: "CI",
    GIT_COMMITTER_EMAIL: "ci@example.com",
  };
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
  const env = {
    ...Object.fromEntries(inherited),
    ...OUTSIDE_CI,
    ...git,
    NO_COLOR: "1",
    FORCE_COLOR: "0",
    STRESSBOARD_URL: url,
    STRESSBOARD_TOKEN: ADMIN_TOKEN,
  };
  const sh = (script: string) =>
    spawnSync("sh", ["-c", script.replaceAll("stressboard", COMMAND)], { cwd, env, encoding: "utf8" });
  sh("git init -q");
  const commits = Array.from({ length: COMMITS + 1 }, (_, at) => {
    const { build: _build, startedAt: _startedAt, ...results } = nightly(model, at, at < CAUSE ? 4000 : 3600);
    fs.rmSync(path.join(cwd, "results"), { recursive: true, force: true });
    if (at !== BROKEN) fs.mkdirSync(path.join(cwd, "results"));
    if (at !== BROKEN) fs.writeFileSync(path.join(cwd, "results/run.json"), JSON.stringify(results));
    return sh(`git add -A && git commit -qm "Change ${at}" && git rev-parse HEAD`).stdout.trim();
  });
  return { sh, commits };
}

/** All that a bisection must leave as it was. */
async function standingOf(api, model: string) {
  const { items } = await api.get(`/regressions?model=${model}`);
  const { points, ...history } = await api.get(`/cases/${items[0].cases[0].case.id}/history`);
  return {
    regressions: items.map(({ narrowed: _narrowed, ...item }) => item),
    history: { ...history, points: points.filter(({ aside }) => aside === null) },
    counted: (await api.get(`/runs?model=${model}&countsFor=tally`)).items,
  };
}

test("git bisect run finds the commit, past one that does not build, and trouble stops it @embedded @long", async ({
  api,
  board,
}) => {
  const { sh, commits } = repository("bisected", board.url);
  await api.history(
    nightlies("bisected", [...steady(12), ...steady(3, 3600)], (night) => ({
      commit: commits[night < 12 ? 0 : COMMITS].slice(0, 12),
    })),
  );
  const before = await standingOf(api, "bisected");
  const { id } = before.regressions[0];
  expect(sh(`stressboard bisect ${id}`)).toMatchObject({ status: 0, stdout: `${commits[BROKEN]}\n` });

  const start = `git bisect start --first-parent ${commits[COMMITS]} ${commits[0]}`;
  const down = sh(
    `${start} && git bisect run stressboard bisect ${id} results --retries 0 --url http://127.0.0.1:${await closedPort()}`,
  );
  expect(down.stderr).toMatch(/Cannot reach[\s\S]*exit code 128/);
  expect(sh("git bisect log").stdout).not.toMatch(/git bisect (?:good|bad|skip)/);
  for (const wrong of [`${id} results --no-such-flag`, "no-such-regression results"])
    expect(sh(`stressboard bisect ${wrong}`).status, wrong).toBe(128);

  const found = sh(`git bisect run stressboard bisect ${id} results`);
  expect(found.stdout, found.stderr).toContain(`${commits[CAUSE]} is the first bad commit`);
  expect(found.stdout).toContain(`skip ${commits[BROKEN].slice(0, 9)}`);
  expect(sh("stressboard bisect bisected-12")).toMatchObject({
    stdout: "",
    stderr: expect.stringContaining(`Change ${CAUSE}`),
  });
  expect((await api.get("/regressions?model=bisected")).items[0].narrowed).toMatchObject({
    lastGood: { commit: commits[CAUSE - 1] },
    firstBad: { commit: commits[CAUSE] },
    commits: 1,
  });
  expect(await standingOf(api, "bisected")).toEqual(before);
  expect(sh(`stressboard bisect ${id} results --commit 0123456789ab --hardware H200`)).toMatchObject({
    status: 128,
    stderr: expect.stringContaining("hardware is H200, not B200"),
  });
});

test("a build that lies between by its number narrows the regression, with no flag", async ({ api }) => {
  const numbered = (number: number) => ({ build: `between-${number}` });
  await api.history(nightlies("between", [...steady(12), ...steady(3, 3600)], (night) => numbered(10 * night)));
  const post = async (number: number, level: number, more = {}) =>
    (
      await api.runs({ "run.json": JSON.stringify(nightly("between", 20, level, { ...numbered(number), ...more })) })
    )[0];
  const good = await post(114, 4000);
  expect(good).toMatchObject({
    bisect: "between-120",
    warnings: [expect.stringContaining("lies within the regression")],
  });
  const before = await standingOf(api, "between");
  expect(before.regressions).toMatchObject([{ state: "open", build: "between-120" }]);
  await post(117, 3600);
  await api.write("POST", "/reparse", { runId: good.id });
  expect(await standingOf(api, "between")).toEqual(before);
  const summary = async () => (await api.get("/regressions/between-120/bisection")).narrowed.summary;
  expect(await summary()).toBe("Narrowed to between-114 → between-117");

  await api.write("PUT", `/runs/${good.id}/exclusion`, { reason: "Wrong node" });
  expect(await summary()).toBe("Narrowed to between-110 → between-117");
  expect(await api.write("PATCH", `/runs/${good.id}`, { bisect: null })).toMatchObject({ bisect: null });
  for (const counts of [await post(110, 4000), await post(115, 3600, { outcome: "failed" }), await post(150, 3600)])
    expect(counts.bisect, counts.build).toBeNull();
});
