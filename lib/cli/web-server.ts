import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { errorCode, messageOf, Problem } from "@/lib/util/problem";
import { installed } from "./installation";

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

export async function serveProduction({ host, port }: Address): Promise<StopServing> {
  Object.assign(process.env, { NODE_ENV: "production" });
  const { listen }: typeof import("@/lib/server/listen") = await import(
    pathToFileURL(installed("dist/server.mjs")).href
  );
  return listen(host, port, installed("dist/app"));
}

/** Here Next serves the API as well, so that a change to it shows at once. */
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
