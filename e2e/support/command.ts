import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import type { Files } from "./api";
import { ADMIN_TOKEN, launch, scratchFolder } from "./board";

/** So that the CI which runs these tests is not detected in them. */
export const OUTSIDE_CI = { GITHUB_ACTIONS: "", GITLAB_CI: "", JENKINS_URL: "", BUILD_URL: "" };

/** Runs the command to its end against a board. */
export async function stressboard(url: string, args: string[], env: Record<string, string> = {}) {
  const { child, exited, output } = launch(args, {
    ...OUTSIDE_CI,
    STRESSBOARD_URL: url,
    STRESSBOARD_TOKEN: ADMIN_TOKEN,
    ...env,
  });
  let stdout = "";
  child.stdout.on("data", (chunk) => {
    stdout += chunk;
  });
  return { status: await exited, stdout, output: output() };
}

const folders: string[] = [];
process.on("exit", () => {
  for (const folder of folders) fs.rmSync(folder, { recursive: true, force: true });
});

export function folderWith(files: Files = {}) {
  const folder = scratchFolder();
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

export interface Seen {
  path: string;
  headers: http.IncomingHttpHeaders;
  body: Buffer;
}

/** A server on loopback that records what it is sent. `answer` may leave a request unanswered. */
export async function startReceiver(
  answer: (response: http.ServerResponse, seen: Seen[]) => unknown = (response) => response.end(),
) {
  const seen: Seen[] = [];
  const server = http.createServer(async (request, response) => {
    seen.push({ path: request.url ?? "", headers: request.headers, body: await buffer(request) });
    answer(response, seen);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = server.address() as AddressInfo;
  const stop = () => {
    server.closeAllConnections();
    return new Promise((done) => server.close(done));
  };
  return { url: `http://127.0.0.1:${port}`, port, seen, stop };
}

/** A loopback port that was ours a moment ago, and that nothing listens on. */
export async function closedPort() {
  const { port, stop } = await startReceiver();
  await stop();
  return port;
}

/** A run's own results, as a run.json or a line of a history holds them. */
export function resultOf(model: string, throughput = 1000, more: object = {}) {
  const load = { isl: 1024, osl: 1024, concurrency: 8, requests: { ok: 200, errored: 0 } };
  return { model, hardware: "B200", ...load, metrics: { output_throughput: throughput }, ...more };
}

/** Ten steady nights of one case. */
export function steadyHistory(model: string, more: object = {}) {
  return Array.from({ length: 10 }, (_, night) =>
    resultOf(model, 1000 + (night % 3), {
      build: `${model}-${night}`,
      startedAt: `2026-03-1${night}T02:00:00Z`,
      ...more,
    }),
  );
}
