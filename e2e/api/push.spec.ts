import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { SCALAR_FIELDS } from "@/lib/domain/runs/fields";
import { ADMIN_TOKEN, ROOT } from "../support/board";
import { closedPort, folderWith, resultOf, startReceiver, steadyHistory, stressboard } from "../support/command";
import { compressed, tarOf } from "../support/packing";
import { expect, test } from "../support/test";

const results = (model: string, more = {}, throughput = 1000) =>
  folderWith({ "run.json": JSON.stringify(resultOf(model, throughput, more)) });
const firstRun = ({ stdout }) => JSON.parse(stdout).runs[0];

test("a folder is packed without its prompts, and is the same upload that tar gives", async ({ board, api }) => {
  const folder = folderWith({
    "run.json": JSON.stringify(resultOf("push-packed")),
    [`logs/${"é".repeat(90)}.log`]: "INFO:     Application startup complete.\n".repeat(100_000),
    "logs/empty.txt": "",
    "inputs.json": "{}",
  });
  fs.symlinkSync(folder, path.join(folder, "logs/up"));
  const flags = ["--gpus", "4", "--max-error-rate", "0.01", "--streaming", "--label", 'a"b=c=d', "--image", ""];
  const pushed = await stressboard(board.url, ["push", folder, ...flags, "--no-detect", "--json"]);
  const run = firstRun(pushed);
  expect(pushed.status).toBe(0);
  expect(run).toMatchObject({ gpus: 4, maxErrorRate: 0.01, streaming: true, labels: { 'a"b': "c=d" }, image: null });
  expect(run.artifacts.map(({ name }) => name).sort()).toEqual([
    "logs/empty.txt",
    `logs/${"é".repeat(90)}.log`,
    "run.json",
  ]);

  const archive = spawnSync("tar", ["cz", "--exclude=inputs.json", "--exclude=up", "-C", folder, "."]).stdout;
  const query = new URLSearchParams({ gpus: "4", maxErrorRate: "0.01", streaming: "true", 'label.a"b': "c=d" });
  const again = await api.send("POST", `/runs?${query}`, archive);
  expect([again.status, again.body.runs[0].id]).toEqual([200, run.id]);
});

test("several paths keep their names", async ({ board }) => {
  const folder = folderWith({
    "c8/run.json": JSON.stringify(resultOf("push-several")),
    "c16/run.json": JSON.stringify(resultOf("push-several", 1500, { concurrency: 16 })),
    "notes.txt": "nightly",
  });
  const paths = ["c8", "c16", "notes.txt"].map((name) => path.join(folder, name));
  const { runs, files } = JSON.parse((await stressboard(board.url, ["push", ...paths, "--json"])).stdout);
  expect(runs.map(({ concurrency }) => concurrency)).toEqual([8, 16]);
  expect(files.map(({ name }) => name)).toEqual(["c16/run.json", "c8/run.json", "notes.txt"]);
});

for (const [verdict, status, more, says] of [
  ["pass", 0, {}, /^PASS .*\n +pass error_rate: /],
  ["unjudged", 0, { requests: null }, /no checks has not passed/],
  ["fail", 1, { requests: { ok: 90, errored: 10 } }, /fail error_rate: 10 of 100/],
  ["invalid", 2, { plannedRequests: 300 }, /unknown accounting: /],
] as const) {
  test(`${verdict} exits with ${status}, with a server and in a dry run`, async ({ board, api }) => {
    const folder = results(`push-${verdict}`, more);
    const dry = await stressboard(board.url, ["push", folder, "--dry-run"]);
    expect((await api.get(`/runs?model=push-${verdict}`)).items).toEqual([]);
    const real = await stressboard(board.url, ["push", folder]);
    for (const each of [dry, real]) expect([each.status, each.stdout]).toEqual([status, expect.stringMatching(says)]);
    expect(real.stdout).toContain((await api.get(`/runs?model=push-${verdict}`)).items[0].url);
  });
}

test("a regression is printed, and fails only when asked to", async ({ board, api }) => {
  await api.history(steadyHistory("push-slower"));
  const folder = results("push-slower", {}, 800);
  const lenient = await stressboard(board.url, ["push", folder]);
  expect([lenient.status, lenient.stdout]).toEqual([0, expect.stringMatching(/regressed Output throughput is 800/)]);
  expect((await stressboard(board.url, ["push", folder, "--fail-on-regression"])).status).toBe(1);
});

test("the job and the GPU are detected, and yield to flags and to a run.json", async ({ board }) => {
  const tools = folderWith({ "nvidia-smi": "#!/bin/sh\necho NVIDIA H200\necho NVIDIA H200\n" });
  fs.chmodSync(path.join(tools, "nvidia-smi"), 0o755);
  const dryRun = async (env, more, ...flags) =>
    firstRun(
      await stressboard(board.url, ["push", results("detected", more), "--dry-run", "--json", ...flags], {
        ...env,
        PATH: `${tools}:${process.env.PATH}`,
      }),
    );
  const jenkins = { BUILD_URL: "https://ci.example/7", GIT_COMMIT: "abc", GIT_BRANCH: "origin/release/1.3" };
  const gitlab = {
    GITLAB_CI: "true",
    CI_JOB_URL: "https://ci.example/8",
    CI_COMMIT_SHA: "def",
    CI_COMMIT_REF_NAME: "next",
  };
  const github = {
    GITHUB_ACTIONS: "true",
    GITHUB_SERVER_URL: "https://ci.example",
    GITHUB_REPOSITORY: "a/b",
    GITHUB_RUN_ID: "9",
    GITHUB_SHA: "123",
    GITHUB_HEAD_REF: "faster",
    GITHUB_REF_NAME: "5/merge",
  };
  expect(await dryRun(jenkins, { hardware: undefined })).toMatchObject({
    hardware: "H200",
    build: "abc",
    branch: "release/1.3",
    ciUrl: "https://ci.example/7",
  });
  expect(await dryRun(github, {})).toMatchObject({
    hardware: "B200",
    commit: "123",
    branch: "faster",
    ciUrl: "https://ci.example/a/b/actions/runs/9",
  });
  expect(await dryRun(gitlab, { commit: "own" }, "--branch", "given")).toMatchObject({
    commit: "own",
    branch: "given",
    ciUrl: "https://ci.example/8",
  });
});

test("a fork's main is not the team's, in a folder or in an archive", async ({ board }) => {
  const manifest = { "run.json": JSON.stringify(resultOf("push-fork")) };
  const archive = path.join(folderWith({ "a.tar.zst": compressed("zstd", await tarOf(manifest)) }), "a.tar.zst");
  const pushed = async (results, env) =>
    firstRun(await stressboard(board.url, ["push", results, "--dry-run", "--json"], env));
  const job = { BUILD_URL: "https://ci.example/7", GIT_COMMIT: "abc", BRANCH_NAME: "next" };
  const fromFork = { ...job, CHANGE_BRANCH: "main", CHANGE_FORK: "fork" };
  expect(await pushed(folderWith(manifest), fromFork)).toMatchObject({ branch: "fork:main", commit: "abc" });
  expect(await pushed(archive, fromFork)).toMatchObject({ branch: "fork:main", commit: null, verdict: "pass" });
  expect(await pushed(archive, job)).toMatchObject({ branch: "main", commit: null });
});

test("a busy server is tried again, with the whole upload", async ({ api }) => {
  const proxy = await startReceiver(async (response, seen) => {
    if (seen.length === 1) return response.writeHead(503).end();
    const { body, headers } = seen[1];
    const answer = await api.send("POST", "/runs", body, { "content-type": headers["content-type"] });
    response.writeHead(answer.status).end(answer.bytes);
  });
  const { status, output } = await stressboard(proxy.url, ["push", results("push-retried")]);
  expect([status, output]).toEqual([0, expect.stringMatching(/answered 503.*Trying again[\s\S]*PASS/)]);
});

test("what is not delivered exits with 3, and says why", async ({ board }) => {
  const folder = results("push-refused");
  const impostor = await startReceiver((response) => response.end("<html>Sign in</html>"));
  const mover = await startReceiver((response) => response.writeHead(307, { location: impostor.url }).end());
  const large = folderWith({ "noise.bin": Buffer.from(crypto.getRandomValues(new Uint8Array(65_536))) });
  fs.truncateSync(path.join(large, "noise.bin"), 200e6);
  const cases: [string, string[], RegExp][] = [
    [`http://127.0.0.1:${await closedPort()}`, [folder, "--retries", "0"], /^Cannot reach .*ECONNREFUSED/m],
    [board.url, [path.join(large, "noise.bin"), "--token", "wrong"], /401.*token is not valid/],
    [board.url, [folder, "--accuracy-threshold", "42"], /accuracyThreshold must be a fraction/],
    [board.url, [folder, "--hardwar", "B200"], /Did you mean --hardware/],
    [board.url, [path.join(folder, "absent")], /absent does not exist/],
    [board.url, [folderWith()], /no file to send/],
    [board.url, [folderWith({ "notes.txt": "hello" })], /422.*Nothing in notes.txt is a result/],
    [mover.url, [folder], /redirects to/],
    [impostor.url, [folder], /not a Stressboard/],
    ["board:3000", [folder], /address must look like/],
  ];
  for (const [url, args, says] of cases) {
    const { status, output } = await stressboard(url, ["push", ...args]);
    expect([status, output]).toEqual([3, expect.stringMatching(says)]);
  }
  expect(impostor.seen).toHaveLength(1);
});

test("a terminal gets a bar and colour, unless NO_COLOR; a name cannot steer it", async ({ board }) => {
  test.skip(!spawnSync("script", ["--version"]).stdout?.includes("util-linux"), "This needs util-linux's script.");
  const folder = results("push-terminal", { variant: "a\x1b]0;title\x07\nPASS" });
  const env = { PATH: process.env.PATH, TERM: "xterm", STRESSBOARD_URL: board.url, STRESSBOARD_TOKEN: ADMIN_TOKEN };
  const command = ["-qec", `node ${ROOT}/bin/stressboard.mjs push ${folder}`, "/dev/null"];
  const onTerminal = (more) => spawnSync("script", command, { env: { ...env, ...more }, encoding: "utf8" }).stdout;
  const coloured = onTerminal({});
  expect(coloured).toContain("█");
  expect(coloured).toContain("\x1b[32mPASS");
  expect(coloured).toContain("a?]0;title? PASS");
  expect(onTerminal({ NO_COLOR: "1" })).not.toContain("\x1b[32m");
  expect((await stressboard(board.url, ["push", folder])).output).not.toContain("\x1b");
});

test("the help has a flag for every field, and the command's bundle has no Prisma", async ({ board }) => {
  const { status, stdout } = await stressboard(board.url, ["push", "--help"]);
  expect(status).toBe(0);
  for (const name of SCALAR_FIELDS) expect(stdout.replaceAll("-", "")).toContain(`  ${name.toLowerCase()} `);
  const bundles = fs.readdirSync(path.join(ROOT, "dist")).filter((name) => name.endsWith(".mjs"));
  const hasPrisma = (name: string) => fs.readFileSync(path.join(ROOT, "dist", name), "utf8").includes("PrismaClient");
  expect(bundles).toContain("cli.mjs");
  expect(bundles.filter(hasPrisma)).toEqual(["server.mjs"]);
});

test("token makes, lists and revokes; reparse reads a run again", async ({ board }) => {
  const token = (await stressboard(board.url, ["token", "create", "nightly-job"])).stdout.trim();
  const push = () => stressboard(board.url, ["push", results("push-token"), "--json"], { STRESSBOARD_TOKEN: token });
  const run = firstRun(await push());
  expect((await stressboard(board.url, ["reparse", "--token", token])).output).toMatch(/403.*admin role/);
  const reparsed = await stressboard(board.url, ["reparse", "--run", run.id]);
  expect(reparsed.stdout).toBe("Read 1 upload again: 1 run, 0 changed, 0 added.\n");
  const [, id] = /^(\w+) +nightly-job +upload/m.exec((await stressboard(board.url, ["token", "list"])).stdout);
  expect((await stressboard(board.url, ["token", "revoke", id])).status).toBe(0);
  const refused = await push();
  expect([refused.status, JSON.parse(refused.stdout).error]).toEqual([3, expect.stringContaining("revoked")]);
});
