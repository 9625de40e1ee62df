import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { hashOf } from "../../scripts/stamp.mjs";
import { ROOT, scratchFolder, startBoard } from "./board";
import { startPostgres } from "./postgres";
import { startSeaweed } from "./seaweed";

/** Creating the embedded database takes seconds, so it is made once for each schema and boards start from a copy. */
async function prepareTemplate() {
  const cache = path.join(ROOT, ".cache/data-template");
  const template = path.join(cache, hashOf(["prisma/migrations", "package-lock.json", "lib/store/embedded"]));
  if (!fs.existsSync(template)) {
    const data = scratchFolder();
    await (await startBoard({ data })).stop();
    const fresh = `${template}.${process.pid}`;
    fs.cpSync(data, fresh, { recursive: true });
    // The interop tests may have been making it at the same time.
    await fs.promises.rename(fresh, template).catch(() => fs.rmSync(fresh, { recursive: true }));
    for (const name of fs.readdirSync(cache).filter((each) => !each.startsWith(path.basename(template))))
      fs.rmSync(path.join(cache, name), { recursive: true, force: true });
    fs.rmSync(data, { recursive: true });
  }
  return template;
}

/** Hands workers an empty database and an empty part of a bucket. The two servers start when first asked for. */
async function serveClusters() {
  let started: [ReturnType<typeof startPostgres>, ReturnType<typeof startSeaweed>] | undefined;
  const secret = `/${randomUUID()}`;
  const server = http.createServer(async (request, response) => {
    if (request.url !== secret) return response.writeHead(404).end();
    try {
      started ??= [startPostgres(), startSeaweed()];
      const [postgres, seaweed] = await Promise.all(started);
      const own = { DATABASE_URL: await postgres.newDatabase(), STRESSBOARD_S3_PREFIX: randomUUID() };
      response.end(JSON.stringify({ ...seaweed.env, ...own }));
    } catch (error) {
      response.writeHead(500).end(String(error));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${secret}`,
    async stop() {
      server.close();
      await Promise.allSettled((started ?? []).map(async (service) => (await service).remove()));
    },
  };
}

export default async function setUp() {
  process.env.AWS_EC2_METADATA_DISABLED = "true";
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  process.env.STRESSBOARD_TEST_TEMPLATE = await prepareTemplate();
  const clusters = await serveClusters();
  process.env.STRESSBOARD_TEST_CLUSTERS = clusters.url;
  return clusters.stop;
}
