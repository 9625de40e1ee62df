import assert from "node:assert/strict";
import { createReadStream, statSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { DASH, formatBytes, formatCount, formatNumber } from "@/lib/domain/display";
import type { Run } from "@/lib/domain/run";
import { percentileOfSorted, sortedFinite } from "@/lib/domain/statistics";
import { readFile } from "@/lib/formats/read-file";
import { compileTeamPatterns } from "@/lib/formats/server-log/team-patterns";
import { CRASH_MESSAGE, logLines, recordLines } from "./inputs";
import { AUTHORISED, type Board, type Posted, post, timed, withServer } from "./server";

const REQUESTS = 60_000;
const MB = 1e6;

const inSeconds = (seconds: number | null): string => (seconds === null ? DASH : `${formatNumber(seconds)} s`);
const inMs = (seconds: number): string => `${formatCount(seconds * 1000)} ms`;

function printTable(head: string[], rows: string[][]): void {
  for (const cells of [head, head.map(() => "---"), ...rows]) console.log(`| ${cells.join(" | ")} |`);
}

const COST_HEAD = ["Size", "Uploaded, stored and judged", "Server CPU", "Memory rise"];
const costOf = ({ bytes, seconds, cpuSeconds, memoryRise }: Posted): string[] => [
  formatBytes(bytes),
  inSeconds(seconds),
  inSeconds(cpuSeconds),
  memoryRise === null ? DASH : formatBytes(memoryRise),
];

async function bytesFrom(board: Board, route: string, request?: RequestInit): Promise<number> {
  const response = await fetch(board.url + route, request);
  assert.ok(response.ok, `${route} answered ${response.status}`);
  return (await response.arrayBuffer()).byteLength;
}

async function parseBare(file: string): Promise<void> {
  for await (const line of createInterface({ input: createReadStream(file) })) JSON.parse(line);
}

export async function benchRecords(times: number[]): Promise<void> {
  const rows: string[][] = [];
  for (const count of times.map((each) => each * REQUESTS)) {
    await withServer("profile_export.jsonl", recordLines(count), async (board, file) => {
      const bare = await timed(() => parseBare(file));
      const posted = await post(board, file);
      assert.deepEqual([posted.run.requests.ok, posted.run.requests.cancelled], [count * 0.9, count * 0.1]);
      const ratio = `${formatNumber(posted.seconds / bare.seconds)}×`;
      rows.push([formatCount(count), ...costOf(posted), inSeconds(bare.seconds), ratio]);
    });
  }
  printTable(["Requests", ...COST_HEAD, "Bare `JSON.parse`", "Ratio"], rows);
}

async function timeViewer(board: Board, { artifacts, findings }: Run): Promise<string[][]> {
  const line = findings[0]?.line ?? 0;
  const steps = {
    "Open at the finding, on the last line": `lines?from=${line - 199}`,
    "Jump to the middle": `lines?from=${Math.round(line / 2)}`,
    "Previous error": `search?after=${line}&backward=true`,
  };
  const rows: string[][] = [];
  for (const [step, route] of Object.entries(steps)) {
    const { result, seconds } = await timed(() =>
      bytesFrom(board, `/api/v1/artifacts/${artifacts[0]?.sha256}/${route}`),
    );
    rows.push([step, inMs(seconds), formatBytes(result)]);
  }
  return rows;
}

const LOGS = [
  { name: "Iteration statistics and access lines", bytes: 50 * MB, shape: "working" },
  { name: "The same, ten times the size", bytes: 500 * MB, shape: "working", viewed: true },
  { name: "Nothing but tracebacks", bytes: 100 * MB, shape: "storm" },
  { name: "Statistics, with a team's pattern", bytes: 100 * MB, shape: "working", pattern: String.raw`block \d+ lost` },
] as const;

export async function benchLogs(): Promise<void> {
  const [rows, viewer]: [string[][], string[][]] = [[], []];
  for (const log of LOGS) {
    await withServer("server.log", logLines(log.bytes, log.shape), async (board, file) => {
      const patterns = "pattern" in log ? [{ action: "fatal", pattern: log.pattern } as const] : [];
      const open = (): AsyncIterable<Buffer> => createReadStream(file, { highWaterMark: 1 << 20 });
      const scan = await timed(() => readFile(file, statSync(file).size, open, compileTeamPatterns(patterns)));
      for (const pattern of patterns)
        await bytesFrom(board, "/api/v1/settings/log-patterns", {
          method: "POST",
          headers: { ...AUTHORISED, "content-type": "application/json" },
          body: JSON.stringify(pattern),
        });
      const posted = await post(board, file);
      assert.equal(posted.run.findings[0]?.message, CRASH_MESSAGE);
      const rates = [posted, scan].map(({ seconds }) => `${formatCount(posted.bytes / MB / seconds)} MB/s`);
      rows.push([log.name, ...costOf(posted), ...rates]);
      if ("viewed" in log) viewer.push(...(await timeViewer(board, posted.run)));
    });
  }
  printTable(["Log", ...COST_HEAD, "Rate of all that", "Rate of the scan alone"], rows);
  console.log();
  printTable(["Viewer, on the 500 MB log", "Time", "Sent"], viewer);
}

export async function benchResponsiveness(): Promise<void> {
  await withServer("profile_export.jsonl", recordLines(REQUESTS), async (board, file) => {
    const waitsDuring = async (route: string, work: Promise<unknown>): Promise<string[]> => {
      const waits: number[] = [];
      const ended = work.then(() => true);
      do waits.push((await timed(() => bytesFrom(board, route))).seconds);
      while (!(await Promise.race([ended, sleep(50, false)])));
      return [0.5, 1].map((share) => inMs(percentileOfSorted(sortedFinite(waits), share)));
    };
    const routes = ["/", "/api/v1/runs"];
    const during = (work: Promise<unknown>): Promise<string[][]> =>
      Promise.all(routes.map((route) => waitsDuring(route, work)));
    await during(sleep(500));
    const [idle, busy] = [await during(sleep(2000)), await during(post(board, file))];
    printTable(
      ["Request", "Idle, median", "Idle, slowest", "During a 250 MB post, median", "During it, slowest"],
      routes.map((route, index) => [`\`GET ${route}\``, ...(idle[index] ?? []), ...(busy[index] ?? [])]),
    );
  });
}
