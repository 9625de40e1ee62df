import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "@playwright/test";
import type { Api } from "./api";
import { ADMIN_TOKEN, type Board } from "./board";
import { resultOf } from "./command";

export const HEALTHY_LOG = "INFO:     Application startup complete.\n";

export function stagedIn({ folder }: Board) {
  return fs.existsSync(path.join(folder, "staging")) ? fs.readdirSync(path.join(folder, "staging")) : [];
}

/** Sends the first half of a post, and resolves once the board has begun to stage it. */
export async function halfPost(board: Board, build: string) {
  const body = JSON.stringify(resultOf(build, 1000, { build }));
  const request = http.request(`${board.url}/api/v1/runs?filename=run.json`, {
    method: "POST",
    agent: false,
    headers: { authorization: `Bearer ${ADMIN_TOKEN}`, "content-length": body.length },
  });
  const before = stagedIn(board).length;
  request.on("error", () => {}).write(body.slice(0, 50));
  await expect.poll(() => stagedIn(board).length).toBeGreaterThan(before);
  return {
    hangUp: () => request.destroy(),
    async finish() {
      const [response] = await once(request.end(body.slice(50)), "response");
      return { status: response.statusCode, body: await json(response) };
    },
  };
}

/** Three that never hang up: one is silent, one stops within its headers, and one was refused part-way through a post. */
export async function lingeringClients({ url }: Board) {
  const { host, hostname, port } = new URL(url);
  const start = `POST /api/v1/runs?filename=run.json HTTP/1.1\r\nHost: ${host}\r\n`;
  const sockets = ["", start, `${start}Content-Length: 1000\r\n\r\n{`].map((sent) => {
    const socket = net.connect(Number(port), hostname).on("error", () => {});
    socket.resume().write(sent);
    return socket;
  });
  expect(String(await once(sockets[2], "data"))).toMatch(/^HTTP\/1.1 401/);
  return sockets;
}

export function expectRetryLater({ status, headers, body }, wanted: number, detail: RegExp) {
  expect([status, body.detail]).toEqual([wanted, expect.stringMatching(detail)]);
  expect(Number(headers.get("retry-after"))).toBeGreaterThan(0);
}

/** A post of two runs, each with files that no other post has. Its build names it. */
export function pairOf(build: string) {
  const files = [4, 8].flatMap((concurrency) => [
    [`c${concurrency}/run.json`, JSON.stringify(resultOf("under-load", 1000, { build, concurrency }))],
    [`c${concurrency}/server.log`, `${HEALTHY_LOG}${build} ${concurrency}\n`],
  ]);
  return Object.fromEntries(files);
}

/** Clients that post without pause, and never retry. They note what was acknowledged and how the rest was refused. */
export function startLoad(apiNow: () => Api, clients = 3) {
  const load = { name: randomUUID(), acknowledged: [] as string[], unsure: [] as string[], refusals: [] };
  const deadline = Date.now() + 900_000;
  let [going, sent] = [true, 0];
  async function client() {
    while (going && Date.now() < deadline) {
      const build = `${load.name}-${sent++}`;
      const answer = await apiNow()
        .post(pairOf(build))
        .catch(() => null);
      (answer?.status === 201 ? load.acknowledged : load.unsure).push(build);
      if (answer?.status === 201) continue;
      if (answer) load.refusals.push(answer);
      await sleep(1000);
    }
  }
  const running = Promise.all(Array.from({ length: clients }, client));
  return {
    ...load,
    async untilAcknowledged(more: number) {
      const wanted = load.acknowledged.length + more;
      await expect
        .poll(() => load.acknowledged.length, { timeout: 90_000, intervals: [20] })
        .toBeGreaterThanOrEqual(wanted);
    },
    async stop() {
      going = false;
      await running;
    },
  };
}

/** Every acknowledged post is there, every post is there whole or not at all, and every file matches its hash. */
export async function expectNothingLost(api: Api, load: ReturnType<typeof startLoad>) {
  const stored = new Map<string, number>();
  let cursor = "";
  do {
    const page = await api.get(`/runs?model=under-load&limit=500&cursor=${encodeURIComponent(cursor)}`);
    for (const { build, artifacts, verdict } of page.items.filter(({ build }) => build.startsWith(load.name))) {
      stored.set(build, (stored.get(build) ?? 0) + 1);
      expect([verdict, artifacts.length], build).toEqual(["pass", 2]);
      const { sha256 } = artifacts.find(({ name }) => name.endsWith(".log"));
      const { bytes } = await api.send("GET", `/artifacts/${sha256}`);
      expect(createHash("sha256").update(bytes).digest("hex"), build).toBe(sha256);
    }
    cursor = page.nextCursor;
  } while (cursor);
  expect(load.acknowledged.filter((build) => !stored.has(build))).toEqual([]);
  expect([...stored].filter(([, runs]) => runs !== 2)).toEqual([]);
  const committedUnheard = load.unsure.filter((build) => stored.has(build));
  for (const build of new Set([...committedUnheard, ...load.unsure.slice(0, 3)])) {
    const { status, body } = await api.post(pairOf(build));
    expect([status, body.runs.length], build).toEqual([stored.has(build) ? 200 : 201, 2]);
  }
}

/** Stands between a board and a server on loopback, to count what comes back and to take the server away. */
export async function startRelay(target: string) {
  const sockets = new Set<net.Socket>();
  const state = { received: 0, cutAfter: Number.POSITIVE_INFINITY };
  const server = net.createServer((near) => {
    if (state.received >= state.cutAfter) return near.resetAndDestroy();
    const far = net.connect(Number(new URL(target).port), "127.0.0.1");
    far.on("data", (chunk) => {
      state.received += chunk.length;
      if (state.received >= state.cutAfter) cutAfter(0);
    });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.unref());
      from.on("error", () => {}).pipe(to);
      from.on("close", () => sockets.delete(from) && to.destroy());
    }
  });
  /** The server goes away once it has sent this many more bytes. */
  function cutAfter(bytes: number) {
    state.cutAfter = state.received + bytes;
    if (bytes === 0) for (const socket of sockets) socket.destroy();
  }
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as net.AddressInfo).port}`,
    received: () => state.received,
    cutAfter,
    mend: () => cutAfter(Number.POSITIVE_INFINITY),
  };
}
