/** MLflow's tracking server on SQLite, and the fewest calls that log a run to it. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { claimAddress } from "@/lib/cli/web-server";
import { call, sendJson } from "./http";
import { environmentWith } from "./python";
import { type Result, SUMMARY_NAME } from "./results";

export const MLFLOW_VERSION = "3.10.1";

/** With its defaults, but for its telemetry and its background jobs, which would only slow it. */
export async function withMlflow<T>(folder: string, work: (url: string) => Promise<T>): Promise<T> {
  const { host, port } = await claimAddress({ host: "127.0.0.1", port: 0 });
  const stores = ["--backend-store-uri", `sqlite:///${folder}/mlflow.db`, "--artifacts-destination", `${folder}/files`];
  const server = spawn(
    path.join(environmentWith("mlflow", MLFLOW_VERSION), "mlflow"),
    ["server", "--host", host, "--port", String(port), ...stores],
    {
      cwd: folder,
      env: { ...process.env, MLFLOW_DISABLE_TELEMETRY: "true", MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false" },
      stdio: "ignore",
      // Its workers outlive it unless the whole group is ended.
      detached: true,
    },
  );
  const exited = once(server, "exit");
  const url = `http://${host}:${port}`;
  try {
    while (!(await call(`${url}/health`).catch(() => null))) {
      if (server.exitCode !== null) throw new Error("MLflow did not start.");
      await sleep(500);
    }
    // One worker answers before the others are up.
    await sleep(10_000);
    return await work(url);
  } finally {
    if (server.pid && server.exitCode === null) process.kill(-server.pid);
    await exited;
  }
}

export async function logRun(url: string, { fields, metrics }: Result, summary: string): Promise<void> {
  const runs = `${url}/api/2.0/mlflow/runs`;
  const timestamp = Date.parse(fields.startedAt);
  const tags = Object.entries(fields).map(([key, value]) => ({ key, value: String(value) }));
  const { run } = await sendJson<{ run: { info: { run_id: string } } }>(`${runs}/create`, {
    experiment_id: "0",
    start_time: timestamp,
    tags,
  });
  const { run_id } = run.info;
  await sendJson(`${runs}/log-batch`, {
    run_id,
    metrics: Object.entries(metrics).map(([key, value]) => ({ key, value, timestamp })),
  });
  await call(`${url}/api/2.0/mlflow-artifacts/artifacts/0/${run_id}/artifacts/${SUMMARY_NAME}`, {
    method: "PUT",
    content: summary,
  });
  await sendJson(`${runs}/update`, { run_id, status: "FINISHED" });
}

/** Resolves to how many runs came. */
export async function searchRuns(url: string, tags: object, most: number): Promise<number> {
  const { runs } = await sendJson<{ runs: unknown[] }>(`${url}/api/2.0/mlflow/runs/search`, {
    experiment_ids: ["0"],
    filter: Object.entries(tags)
      .map(([key, value]) => `tags.${key} = '${value}'`)
      .join(" AND "),
    max_results: most,
  });
  return runs.length;
}
