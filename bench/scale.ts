import assert from "node:assert/strict";
import { createReadStream, statSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Run } from "@/lib/domain/runs/run";
import { readFile } from "@/lib/formats/read-file";
import { compileTeamPatterns } from "@/lib/formats/server-log/team-patterns";
import { DASH, formatBytes, formatCount, formatNumber } from "@/lib/util/display";
import { call, sendJson } from "./http";
import { CRASH_MESSAGE, logLines, recordLines } from "./inputs";
import { inMs, inSeconds, printTable, timed } from "./measure";
import { type Board, type Posted, post, withServer } from "./server";

export const REQUESTS = 60_000;
const MB = 1e6;

export const COST_HEAD = ["Size", "Uploaded, stored and judged", "Server CPU", "Memory rise"];
export const costOf = ({ bytes, seconds, cpuSeconds, memoryRise }: Posted): string[] => [
  formatBytes(bytes),
  inSeconds(seconds),
  inSeconds(cpuSeconds),
  memoryRise === null ? DASH : formatBytes(memoryRise),
];

async function parseBare(file: string): Promise<void> {
  for await (const line of createInterface({ input: createReadStream(file) })) JSON.parse(line);
}

export async function benchRecords(times: number, rounds: number): Promise<void> {
  const count = times * REQUESTS;
  const measured: (Posted & { bare: number })[] = [];
  while (measured.length < rounds)
    await withServer("profile_export.jsonl", recordLines(count), async (board, file) => {
      const bare = await timed(() => parseBare(file));
      const posted = await post(board, file);
      assert.deepEqual([posted.run.requests.ok, posted.run.requests.cancelled], [count * 0.9, count * 0.1]);
      measured.push({ ...posted, bare: bare.seconds });
    });
  printTable(
    ["Requests", ...COST_HEAD, "Bare `JSON.parse`", "Ratio"],
    measured.map((each) => [
      formatCount(count),
      ...costOf(each),
      inSeconds(each.bare),
      `${formatNumber(each.seconds / each.bare)}×`,
    ]),
  );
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
      call(`${board.url}/api/v1/artifacts/${artifacts[0]?.sha256}/${route}`),
    );
    rows.push([step, inMs(seconds), formatBytes(result.length)]);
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
      for (const pattern of patterns) await sendJson(`${board.url}/api/v1/settings/log-patterns`, pattern);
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
