import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findProgram, HOW_TO_INSTALL } from "../../scripts/services.mjs";
import { freePort } from "./ports";

const BUCKET = "stressboard";

/** A client of the test's own, for the bucket that these variables name. */
export async function bucketClient(env: Record<string, string>) {
  const { S3 } = await import("@aws-sdk/client-s3");
  return new S3({
    endpoint: env.STRESSBOARD_S3_ENDPOINT,
    forcePathStyle: true,
    region: env.AWS_REGION,
    defaultsMode: "standard",
    credentials: { accessKeyId: env.AWS_ACCESS_KEY_ID, secretAccessKey: env.AWS_SECRET_ACCESS_KEY },
  });
}

/** A real S3 server, on loopback only, that checks signatures. It has one bucket. */
export async function startSeaweed() {
  const weed = findProgram("weed");
  if (!weed) throw new Error(HOW_TO_INSTALL);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "stressboard-seaweed-"));
  const ports: Record<string, number> = {};
  for (const part of ["master", "volume", "filer", "s3"])
    for (const kind of ["port", "port.grpc"]) ports[`${part}.${kind}`] = await freePort();
  const keys = { AWS_ACCESS_KEY_ID: "tests", AWS_SECRET_ACCESS_KEY: randomUUID() };
  const env = {
    ...keys,
    AWS_REGION: "us-east-1",
    AWS_EC2_METADATA_DISABLED: "true",
    STRESSBOARD_S3_ENDPOINT: `http://127.0.0.1:${ports["s3.port"]}`,
    STRESSBOARD_S3_BUCKET: BUCKET,
  };
  const flags = {
    ...ports,
    dir: folder,
    ip: "127.0.0.1",
    "ip.bind": "127.0.0.1",
    "master.telemetry": false,
    "master.peers": "none",
    "master.volumeSizeLimitMB": 1024,
    "volume.max": 32,
    "volume.minFreeSpace": "100MiB",
    "filer.localSocket": path.join(folder, "filer.sock"),
    s3: true,
    "s3.localSocket": path.join(folder, "s3.sock"),
    "s3.port.iceberg": 0,
  };
  const log = path.join(folder, "log");
  const child = spawn(weed, ["server", ...Object.entries(flags).map(([name, value]) => `-${name}=${value}`)], {
    cwd: folder,
    env: { ...keys, HOME: folder, TMPDIR: folder },
    stdio: ["ignore", "ignore", fs.openSync(log, "w")],
  });
  const exited = once(child, "exit");
  async function remove() {
    child.kill("SIGKILL");
    await exited;
    fs.rmSync(folder, { recursive: true, force: true });
  }

  // It listens before it can store.
  const client = await bucketClient(env);
  for (const deadline = Date.now() + 90_000; ; await sleep(200)) {
    try {
      await client.headBucket({ Bucket: BUCKET }).catch(() => client.createBucket({ Bucket: BUCKET }));
      await client.putObject({ Bucket: BUCKET, Key: "ready", Body: "ready" });
      client.destroy();
      return { env, remove };
    } catch (error) {
      if (Date.now() < deadline && child.exitCode === null) continue;
      const said = fs.readFileSync(log, "utf8").slice(-3000);
      await remove();
      throw new Error(`SeaweedFS did not start (${error}):\n${said}`);
    }
  }
}
