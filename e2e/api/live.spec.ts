import fs from "node:fs";
import { apiOf } from "../support/api";
import { startBoard, usedFolder } from "../support/board";
import { closedPort, folderWith, startReceiver, stressboard } from "../support/command";
import { HEALTHY_LOG } from "../support/faults";
import { following, WAITING } from "../support/live";
import { expect, ownBoard, test } from "../support/test";
import { timedLoad } from "../support/timed-load";

const own = ownBoard({ env: { STRESSBOARD_MAX_LIVE_SILENCE: "8" } });
const follow = (model: string, args: string[], folder?: string) =>
  following(own.board.url, own.api, model, args, folder);

const RECORDS = "profile_export.jsonl";
const { [RECORDS]: ALL_RECORDS, ...AT_THE_END } = timedLoad({ seconds: 60 });
const LINES = ALL_RECORDS.split(/(?<=\n)/);
const FATAL = "RuntimeError: CUDA error: an illegal memory access was encountered\n";
const SECRET = "hf_aBcDeFgHiJkLmNoPqRsTuVwXyZ01234567";

const textOf = async (run, name: string) =>
  (await own.api.send("GET", `/artifacts/${run.artifacts.find((each) => each.name === name).sha256}`)).body;

test("a followed test shows its progress, masks a secret split between two sends, and becomes the runs that push gives", async () => {
  const test = follow("followed", ["run", "--planned-requests", String(LINES.length), ...WAITING]);
  test.write(RECORDS, LINES.slice(0, 40).join("") + LINES[40].slice(0, 30));
  test.write("server.log", `${HEALTHY_LOG}\nlogging in with ${SECRET.slice(0, 9)}`);
  await test.shows({
    state: "running",
    requests: { ok: 40, errored: 0 },
    progress: { share: 40 / LINES.length },
    alarms: [],
  });
  expect(await test.runs()).toEqual([]);
  test.write("server.log", `${SECRET.slice(9)}\n`);
  await test.shows({ tails: [{ file: "server.log", lines: expect.arrayContaining(["logging in with <redacted>"]) }] });

  test.write(RECORDS, LINES[40].slice(30) + LINES.slice(41).join(""));
  for (const [name, text] of Object.entries({ ...AT_THE_END, "core.bin": Buffer.from([0, 1, 2]), "empty.txt": "" }))
    test.write(name, text);
  expect(await test.end(), test.output()).toBe(0);
  const [run] = await test.runs();
  await test.shows({ state: "finished", runIds: [run.id] });
  expect(await textOf(run, "server.log")).not.toContain(SECRET.slice(0, 9));
  await stressboard(own.board.url, ["push", test.folder, ...test.fields, "--planned-requests", String(LINES.length)]);
  expect(await test.runs()).toMatchObject([{ id: run.id, verdict: "pass", requests: { ok: LINES.length } }]);
});

test("logs that are deleted, cut or rotated are kept, each line once @embedded", async () => {
  const test = follow("rotated", ["push", "--follow"], folderWith({ "earlier.txt": "x\n" }));
  for (const name of ["worker_gen_0.log", "cut.log", "moved.log", "copied.log"]) test.write(name, `first of ${name}\n`);
  await test.shows({ tails: expect.arrayContaining([expect.objectContaining({ file: "worker_gen_0.log" })]) });
  test.write("worker_gen_0.log", FATAL);
  fs.rmSync(test.at("worker_gen_0.log"));
  fs.renameSync(test.at("moved.log"), test.at("moved.log.1"));
  fs.copyFileSync(test.at("copied.log"), test.at("copied.log.1"));
  for (const name of ["cut.log", "moved.log", "copied.log"])
    fs.writeFileSync(test.at(name), "the second line, which is longer\n");
  await test.shows({ alarms: [{ kind: "fatal" }] });
  test.child.kill("SIGINT");
  expect(await test.exited, test.output()).toBe(1);
  const [run] = await test.runs();
  const second = "the second line, which is longer\n";
  const texts = ["worker_gen_0.log", "cut.log", "moved.log.1", "moved.log", "copied.log.1", "copied.log"].map((name) =>
    textOf(run, name),
  );
  expect(await Promise.all(texts)).toEqual([
    `first of worker_gen_0.log\n${FATAL}`,
    `first of cut.log\n${second}`,
    "first of moved.log\n",
    second,
    "first of copied.log\n",
    second,
  ]);
});

test("a fatal line is one webhook at once, and --stop-on ends the whole process group", async () => {
  const receiver = await startReceiver();
  const webhook = await own.api.write("POST", "/webhooks", { url: receiver.url, events: ["failure"] });
  const script = "sleep 600 & echo child $!; trap 'echo interrupted; kill $!; exit 0' INT; wait";
  const test = follow(
    "stopped",
    ["run", "--stop-on", "fatal", "--", "sh", "-c", script],
    folderWith({ "old/server.log": FATAL }),
  );
  await test.shows({ state: "running", alarms: [], tails: [{ file: "old/server.log" }] });
  test.write("server.log", FATAL);
  expect(await test.exited, test.output()).toBe(1);
  expect(test.output()).toContain("interrupted");
  expect(fs.existsSync(`/proc/${/child (\d+)/.exec(test.output())[1]}/cwd`)).toBe(false);
  const told = () =>
    receiver.seen.map(({ body }) => JSON.parse(String(body))).filter(({ event }) => event === "live-run");
  await expect.poll(told).toMatchObject([{ liveRun: { build: "stopped-1", alarms: [{ kind: "fatal" }] } }]);
  await own.api.write("DELETE", `/webhooks/${webhook.id}`);
  await receiver.stop();
});

test("a stall, and more errors than the gate could still allow, each stop a test @embedded @long", async () => {
  const quick = timedLoad({ seconds: 5, latency: () => 0.1 })[RECORDS];
  const stalled = follow("stalled", ["run", "--stop-on", "stall", "--stall-after", "3", ...WAITING]);
  const failing = follow("failing", ["run", "--stop-on", "errors", "--planned-requests", "200", ...WAITING]);
  await Promise.all([stalled.shows({ state: "running" }), failing.shows({ state: "running" })]);
  stalled.write(RECORDS, quick);
  const errors = (from: number, to: number) =>
    LINES.slice(from, to)
      .join("")
      .replaceAll(/"metrics":.*/g, '"error":{"code":500,"type":"Internal","message":"down"}}');
  failing.write(RECORDS, errors(0, 10));
  await failing.shows({ requests: { errored: 10 }, alarms: [] });
  failing.write(RECORDS, errors(10, 11));
  expect(await failing.exited, failing.output()).toBe(1);
  expect(await stalled.exited).toBeGreaterThan(0);
  await stalled.shows({ alarms: [{ kind: "stall" }] });
  expect((await stalled.runs())[0].verdict).not.toBe("pass");
});

test("a command that fails never passes, whatever it left, and gets a signal once @embedded", async () => {
  const script =
    "process.on('SIGTERM', () => { console.log('terminated'); setTimeout(() => process.exit(7), 500); }); console.log('begun'); setInterval(() => {}, 1000)";
  const test = follow("crashed", ["run", "--", process.execPath, "-e", script]);
  await expect.poll(test.output).toContain("begun");
  for (const [name, text] of Object.entries({ ...AT_THE_END, [RECORDS]: ALL_RECORDS })) test.write(name, text);
  test.child.kill("SIGTERM");
  expect(await test.exited).toBe(2);
  expect(test.output().match(/terminated/g)).toHaveLength(1);
  expect(await test.runs()).toMatchObject([{ verdict: "invalid", summary: expect.stringContaining("exited with 7") }]);
});

test("a follower that is killed leaves a lost run that is no pass, and another goes on with it", async () => {
  const first = follow(
    "lost",
    ["push", "--follow"],
    folderWith({ ...AT_THE_END, [RECORDS]: ALL_RECORDS, "gone.log": "kept\n" }),
  );
  await first.shows({ requests: { ok: LINES.length } });
  first.child.kill("SIGKILL");
  await first.shows({ state: "lost", runIds: [expect.any(String)] });
  expect(await first.runs()).toMatchObject([{ verdict: "invalid", requests: { ok: LINES.length } }]);

  fs.rmSync(first.at("gone.log"));
  const second = follow("lost", ["push", "--follow"], first.folder);
  await second.shows({ state: "running", runIds: [] });
  await expect.poll(second.runs).toEqual([]);
  second.child.kill("SIGTERM");
  expect(await second.exited, second.output()).toBe(0);
  const runs = await second.runs();
  expect(await second.all()).toMatchObject([{ state: "finished", runIds: [runs[0].id] }]);
  expect([runs.length, await textOf(runs[0], "gone.log")]).toEqual([1, "kept\n"]);
});

test("--scrape records a server's metrics @embedded", async () => {
  const server = await startReceiver((response) =>
    response.end("# TYPE vllm:num_requests_waiting gauge\nvllm:num_requests_waiting 7\n"),
  );
  const test = follow("scraped", ["run", "--scrape", `${server.url}/metrics`, "--outcome", "passed", ...WAITING]);
  await test.shows({ latest: { waiting: 7 } });
  // One scrape alone is no mean. The third is asked for once the second is written.
  await expect.poll(() => server.seen.length).toBeGreaterThan(2);
  expect(await test.end(), test.output()).toBe(0);
  expect((await test.runs())[0].metrics["server_waiting.mean"]).toBe(7);
  await server.stop();
});

test("with no board the test runs to its end, and the logs that it deleted are put back @embedded", async () => {
  const folder = folderWith();
  const script = `cd ${folder}; echo dying > worker.log; sleep 3; rm worker.log; echo done`;
  const ended = await stressboard(`http://127.0.0.1:${await closedPort()}`, [
    "run",
    folder,
    "--retries",
    "0",
    "--",
    "sh",
    "-c",
    script,
  ]);
  expect([ended.status, ended.stdout]).toEqual([3, "done\n"]);
  expect(fs.readFileSync(`${folder}/worker.log`, "utf8")).toBe("dying\n");
});

test("a board that is killed midway loses and doubles nothing @embedded", async () => {
  const data = usedFolder();
  let board = await startBoard({ data });
  const port = new URL(board.url).port;
  const test = following(board.url, apiOf(board.url), "restarted", ["run", ...WAITING]);
  test.write(RECORDS, LINES.slice(0, 30).join(""));
  await test.shows({ requests: { ok: 30 } });
  board.child.kill("SIGKILL");
  await board.exited;
  for (const [name, text] of Object.entries({ ...AT_THE_END, [RECORDS]: LINES.slice(30).join("") }))
    test.write(name, text);
  board = await startBoard({ data, port });
  expect(await test.end(), test.output()).toBe(0);
  const [run] = await test.runs();
  expect(run.artifacts.find(({ name }) => name === RECORDS).bytes).toBe(ALL_RECORDS.length);
  await board.stop();
  fs.rmSync(data, { recursive: true });
});
