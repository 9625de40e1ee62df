import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { sumBy } from "es-toolkit";
import { postAnswerSchema, type Run } from "@/lib/domain/runs/run";
import { AUTHORISED } from "./http";
import { logLines, recordLines, writeLines } from "./inputs";
import { timed } from "./measure";

export interface Board {
  url: string;
  pid: number;
}

export interface Posted {
  run: Run;
  bytes: number;
  seconds: number;
  /** Of the server and its database. Null where there is no /proc. */
  cpuSeconds: number | null;
  memoryRise: number | null;
}

const TICKS_PER_SECOND = 100;
const proc = (pid: number | string, file: string): string => fs.readFileSync(`/proc/${pid}/${file}`, "utf8");

export function usage(pid: number): { memory: number; cpuSeconds: number } | null {
  if (!fs.existsSync(`/proc/${pid}/task/${pid}/children`)) return null;
  const family = [pid, ...proc(pid, `task/${pid}/children`).split(" ").filter(Boolean)];
  const ticks = (each: number | string): number =>
    sumBy(
      proc(each, "stat")
        .replace(/^.*\) /, "")
        .split(" ")
        .slice(11, 13),
      Number,
    );
  return {
    memory: sumBy(family, (each) => 1024 * Number(/VmRSS:\s+(\d+)/.exec(proc(each, "status"))?.[1] ?? 0)),
    cpuSeconds: sumBy(family, ticks) / TICKS_PER_SECOND,
  };
}

export const cpuSecondsOf = ({ pid }: Board): number | null => usage(pid)?.cpuSeconds ?? null;

async function send(board: Board, file: string, model = "bench"): Promise<Run> {
  const request = http.request(
    `${board.url}/api/v1/runs?filename=${path.basename(file)}&model=${model}&hardware=B200`,
    {
      method: "POST",
      headers: { ...AUTHORISED, "content-length": fs.statSync(file).size },
    },
  );
  const [[response]] = await Promise.all([
    once(request, "response"),
    pipeline(fs.createReadStream(file, { highWaterMark: 1 << 20 }), request),
  ]);
  const answer = await json(response);
  const run = postAnswerSchema.safeParse(answer).data?.runs[0];
  if (!run) throw new Error(`${file} gave no run: ${JSON.stringify(answer).slice(0, 500)}`);
  return run;
}

/** From the first byte sent until the judged run comes back. */
export async function post(board: Board, file: string, model?: string): Promise<Posted> {
  const { pid } = board;
  const before = usage(pid);
  let peak = before?.memory ?? 0;
  const sampler = setInterval(() => {
    peak = Math.max(peak, usage(pid)?.memory ?? 0);
  }, 50);
  const { result: run, seconds } = await timed(() => send(board, file, model)).finally(() => clearInterval(sampler));
  const after = usage(pid);
  return {
    run,
    bytes: fs.statSync(file).size,
    seconds,
    cpuSeconds: before && after && after.cpuSeconds - before.cpuSeconds,
    memoryRise: before && peak - before.memory,
  };
}

function addressIn(output: NodeJS.ReadableStream): Promise<string> {
  return new Promise((resolve, reject) => {
    createInterface({ input: output })
      .on("line", (line) => line.includes("running at ") && resolve(/http\S+/.exec(line)?.[0] ?? ""))
      .on("close", () => reject(new Error("The server did not start.")));
  });
}

export async function withFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "stressboard-bench-"));
  return work(folder).finally(() => fs.rmSync(folder, { recursive: true }));
}

/** The production server on a data folder, with the embedded database unless it is given another. */
export async function withBoard<T>(
  { data, databaseUrl }: { data: string; databaseUrl?: string },
  work: (board: Board) => Promise<T>,
): Promise<T> {
  // A team's own database or bucket must never be filled with these runs.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(?:STRESSBOARD_|HOST$)/.test(name));
  const server = spawn(process.execPath, ["bin/stressboard.mjs", "serve", "--port", "0", "--data", data], {
    env: {
      ...Object.fromEntries(inherited),
      NODE_ENV: "production",
      STRESSBOARD_TOKEN: "bench",
      DATABASE_URL: databaseUrl,
    },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  try {
    return await work({ url: await addressIn(server.stdout), pid: server.pid ?? 0 });
  } finally {
    server.kill();
    await exited;
  }
}

/** Making the database leaves 350 MB of garbage. Freed during a post, that would hide the post's rise in memory. */
export async function withRestartedBoard<T>(data: string, work: (board: Board) => Promise<T>): Promise<T> {
  await withBoard({ data }, async () => {});
  return withBoard({ data }, work);
}

/** A fresh server that has taken two small posts, and a file to give it. */
export function withServer<T>(
  name: string,
  lines: Iterable<string>,
  measure: (board: Board, file: string) => Promise<T>,
): Promise<T> {
  return withFolder((folder) =>
    withRestartedBoard(path.join(folder, "data"), async (board) => {
      const written = async (file: string, content: Iterable<string>): Promise<string> => {
        await writeLines(path.join(folder, file), content);
        return path.join(folder, file);
      };
      const file = await written(name, lines);
      await send(board, await written("small.jsonl", recordLines(20)));
      await send(board, await written("small.log", logLines(10_000, "working")));
      return measure(board, file);
    }),
  );
}
