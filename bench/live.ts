/** Live runs of 100 requests and 100 kB of log a second: what they cost the board, and their follower. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { range } from "es-toolkit";
import { recordsFile } from "@/lib/cli/demo/aiperf-files";
import { LiveReading, type Standing } from "@/lib/cli/live/reading";
import { DEFAULT_SETTINGS } from "@/lib/domain/settings/settings";
import { formatBytes, formatNumber, formatPercent } from "@/lib/util/display";
import { median } from "@/lib/util/statistics";
import { call } from "./http";
import { logLines } from "./inputs";
import { printTable, timed } from "./measure";
import { readDuring } from "./responsiveness";
import { type Board, usage, withBoard, withFolder } from "./server";

const [RUNS, RATE, LOG_BYTES, UPDATE_SECONDS] = [50, 100, 100_000, 2];
const [SECONDS, LONG_SECONDS] = [60, 7200];
const FILES = ["profile_export.jsonl", "server.log"].map((name, id) => ({ id, name, leftOver: null, ended: null }));
const SHAPE = {
  model: "bench",
  isl: 1024,
  osl: 256,
  concurrency: 300,
  requests: 0,
  streaming: true,
  ttftMs: 0,
  tpotMs: 0,
};

/** What a test writes in each stretch of some seconds. */
function* stretches(seconds: number): Generator<string[], never> {
  const [startedAt, log] = [Date.now(), logLines(Number.POSITIVE_INFINITY, "working")[Symbol.iterator]()];
  for (let from = 0; ; from += seconds * RATE) {
    const requests = range(from, from + seconds * RATE).map((at) => {
      const [end, ttft] = [(at * 1000) / RATE, 150 + 50 * Math.sin(at)];
      return { start: end - 3000 - 400 * Math.sin(1.7 * at), end, ttft, outputTokens: 256, status: "ok" as const };
    });
    let text = "";
    while (text.length < seconds * LOG_BYTES) text += `${String(log.next().value).trimEnd()}\n`;
    yield [recordsFile({ ...SHAPE, startedAt }, requests), text];
  }
}

const send = (url: string, method: string, body: object): Promise<Buffer> =>
  call(url, { method, type: "application/json", content: JSON.stringify(body) });

interface Sent extends Standing {
  pieces: { file: number; data: string }[];
}

/** One run of two hours, as fast as it can be read and sent. Resolves to its last update. */
async function longRun({ url }: Board): Promise<Sent | undefined> {
  const reading = new LiveReading({ fields: {}, timing: undefined, stallSeconds: 30 }, DEFAULT_SETTINGS);
  const [route, texts] = [`${url}/api/v1/live-runs/the-long-run`, stretches(UPDATE_SECONDS)];
  const times: { follower: number; board: number }[] = [];
  let sent: Sent | undefined;
  for (let clock = 0; clock < LONG_SECONDS; clock += UPDATE_SECONDS) {
    const pieces = texts.next().value.map((text, file) => ({ file, data: gzipSync(text, { level: 1 }) }));
    const follower = await timed(async () => {
      for (const piece of pieces) await reading.add(piece, FILES, clock);
      return reading.look(FILES, clock);
    });
    sent = { ...follower.result, pieces: pieces.map(({ file, data }) => ({ file, data: data.toString("base64") })) };
    if (clock === 0) await send(route, "PUT", { fields: {}, status: sent.status });
    const board = await timed(() => send(`${route}/updates`, "POST", { first: 2 * times.length, ...sent }));
    times.push({ follower: follower.seconds, board: board.seconds });
  }
  const row = (name: string, some: typeof times): string[] => [
    name,
    ...(["board", "follower"] as const).map(
      (side) => `${formatNumber(1000 * median(some.map((each) => each[side])))} ms`,
    ),
  ];
  printTable(
    ["An update", "Board", "Follower"],
    [row("Minutes 10 to 20", times.slice(300, 600)), row("The last ten minutes", times.slice(-300))],
  );
  return sent;
}

/** Their followers would be on other machines, so each sends one update again and again. */
async function manyRuns({ url }: Board, sent: Sent | undefined): Promise<void> {
  const routes = range(RUNS).map((at) => `${url}/api/v1/live-runs/one-of-many-${at}`);
  for (const route of routes) await send(route, "PUT", { fields: {}, status: sent?.status });
  const began = Date.now();
  const follow = async (route: string, at: number): Promise<void> => {
    for (const turn of range(SECONDS / UPDATE_SECONDS)) {
      await sleep(Math.max(0, began + 1000 * UPDATE_SECONDS * (turn + at / RUNS) - Date.now()));
      await send(`${route}/updates`, "POST", { first: 2 * turn, ...sent });
    }
  };
  const urls = [routes[0] ?? "", ...["live-runs", "overview", "runs"].map((route) => `${url}/api/v1/${route}`)];
  const reads = await readDuring(urls, Promise.all(routes.map(follow)));
  printTable(
    ["Live runs", `Time for ${SECONDS} s of them`, "Reads", "Median", "p95", "Slowest"],
    [[String(RUNS), `${formatNumber((Date.now() - began) / 1000)} s`, ...reads]],
  );
}

async function realFollower({ url }: Board, folder: string): Promise<void> {
  const flags = ["--follow", "--no-detect", "--url", url, "--token", "bench", "--model", "bench"];
  const follower = spawn(process.execPath, ["bin/stressboard.mjs", "push", folder, ...flags], { stdio: "ignore" });
  const [texts, used] = [stretches(1), [] as NonNullable<ReturnType<typeof usage>>[]];
  for (const _ of range(2 * SECONDS)) {
    for (const [at, text] of texts.next().value.entries())
      fs.appendFileSync(path.join(folder, FILES[at]?.name ?? ""), text);
    await sleep(1000);
    used.push(usage(follower.pid ?? 0) ?? { memory: Number.NaN, cpuSeconds: Number.NaN });
  }
  follower.kill();
  await once(follower, "exit");
  const share = ((used.at(-1)?.cpuSeconds ?? 0) - (used.at(-1 - SECONDS)?.cpuSeconds ?? 0)) / SECONDS;
  printTable(
    ["A follower's share of a core", "Its most memory"],
    [[formatPercent(share), formatBytes(Math.max(...used.map(({ memory }) => memory)))]],
  );
}

export async function benchLive(): Promise<void> {
  await withFolder((data) =>
    withBoard({ data }, async (board) => {
      await withFolder((folder) => realFollower(board, folder));
      await manyRuns(board, await longRun(board));
    }),
  );
}
