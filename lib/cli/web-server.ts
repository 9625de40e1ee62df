import { spawn } from "node:child_process";
import diagnostics from "node:diagnostics_channel";
import { once } from "node:events";
import fs from "node:fs";
import type { Server } from "node:http";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { errorCode, messageOf, Problem } from "@/lib/util/problem";
import { watchConnections } from "./connections";
import { installed } from "./installation";
import { screenRequests } from "./screen-requests";

export interface Address {
  host: string;
  port: number;
}

/** Stops taking requests, and resolves when those in flight are answered. */
export type StopServing = () => Promise<void>;

export function urlOf({ host, port }: Address): string {
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http://${reachable.includes(":") ? `[${reachable}]` : reachable}:${port}`;
}

/** Checked before anything slow or lasting is done. Port 0 becomes a free one. */
export async function claimAddress({ host, port }: Address): Promise<Address> {
  const probe = net.createServer();
  try {
    await once(probe.listen(port, host), "listening");
    return { host, port: (probe.address() as net.AddressInfo).port };
  } catch (error) {
    if (errorCode(error) === "EADDRINUSE")
      throw new Problem(409, `Port ${port} is already in use, so stop what is using it or set PORT to another.`);
    throw new Problem(
      500,
      `Cannot listen on ${host}:${port} (${errorCode(error) ?? messageOf(error)}), so check HOST and PORT.`,
    );
  } finally {
    await new Promise((done) => probe.close(done));
  }
}

async function untilHealthy(address: Address): Promise<void> {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(100)) {
    const response = await fetch(`${urlOf(address)}/api/v1/health`).catch(() => null);
    await response?.arrayBuffer();
    if (response?.ok) return;
  }
  throw new Problem(500, "The server started but did not become healthy within two minutes.");
}

export async function serveProduction(address: Address): Promise<StopServing> {
  // Next keeps its HTTP server to itself, and Node announces it with each request.
  const found: { server?: Server } = {};
  const onRequest = (message: unknown): void => {
    found.server = (message as { server: Server }).server;
  };
  diagnostics.subscribe("http.server.request.start", onRequest);
  Object.assign(process.env, {
    HOSTNAME: address.host,
    NEXT_MANUAL_SIG_HANDLE: "true",
    KEEP_ALIVE_TIMEOUT: process.env.KEEP_ALIVE_TIMEOUT ?? "65000",
  });
  // Next's banner would say "Ready" before the board is.
  const print = console.log;
  console.log = () => {};
  try {
    await import(pathToFileURL(installed("dist/app/server.js")).href);
    await untilHealthy(address);
  } finally {
    console.log = print;
    diagnostics.unsubscribe("http.server.request.start", onRequest);
  }
  const { server } = found;
  if (!server) throw new Problem(500, "Something else answers at this address, so check HOST and PORT.");
  // Node would cut off any upload that takes over five minutes. Only a silent connection is dropped instead.
  server.setTimeout(15 * 60_000).requestTimeout = 0;
  screenRequests(server, JSON.parse(fs.readFileSync(installed("dist/routes.json"), "utf8")));
  return watchConnections(server);
}

export async function serveDevelopment(address: Address): Promise<StopServing> {
  const next = spawn(
    process.execPath,
    [installed("node_modules/next/dist/bin/next"), "dev", "--hostname", address.host, "--port", String(address.port)],
    { cwd: installed(), stdio: "inherit" },
  );
  const exited = once(next, "exit");
  await untilHealthy(address);
  return async () => {
    next.kill();
    await exited;
  };
}
