import fs from "node:fs";
import path from "node:path";
import { type ServeOptions, startServer } from "@/lib/cli/serve";
import { newTokenSecret } from "@/lib/domain/access/token-secret";
import type { Triage } from "@/lib/domain/regressions/trends";
import { log } from "@/lib/services/log";
import { DAY_MS } from "@/lib/util/display";
import { Problem } from "@/lib/util/problem";
import { keepTestRunning } from "./live";
import { ACCEPTED_NIGHT, postsOf } from "./nightlies";
import { DemoClient, NIGHTS, nightOf } from "./post";
import { tellReleaseStory } from "./release-story";
import { routerStudy } from "./study";

const MARKER = "demo.json";
const INVENTED_PRICES = { GB300: 6.5, B200: 4.8, H200: 3.1 };

async function seed(client: DemoClient, today: number): Promise<void> {
  let sending: Promise<unknown> = Promise.resolve();
  for (let index = 0; index < NIGHTS; index++) {
    const posts = postsOf(nightOf(index, today));
    await sending;
    sending = Promise.all(posts.map((post) => client.post(post)));
  }
  await sending;
  const { items } = await client.send<Triage>("GET", "/regressions?state=open");
  for (const { id } of items.filter(({ build }) => build === nightOf(ACCEPTED_NIGHT, today).fields.build)) {
    await client.send("PUT", `/regressions/${id}/acceptance`, {
      reason: "The cost of the fix for wrong results in the MoE router (synthetic).",
      bug: "https://bugs.example/4102",
    });
  }
  for (const [name, pricePerHour] of Object.entries(INVENTED_PRICES))
    await client.send("PUT", `/settings/hardware/${name}`, { pricePerHour });
  await client.send("PUT", "/settings/general", { repositoryUrl: "https://git.example/synthetic/serving" });
  await tellReleaseStory(client, today);
  await client.post(routerStudy(today));
}

/** Synthetic runs must never land among real ones, so the demo takes only a new folder or one of its own. */
function claimFolder(folder: string): { marker: string; seeded: boolean } {
  const marker = path.join(folder, MARKER);
  const isOurs = fs.existsSync(marker);
  if (!isOurs && fs.existsSync(folder) && fs.readdirSync(folder).length > 0)
    throw new Problem(409, `${folder} is not empty and is not a demo's folder, so give the demo another with --data.`);
  const seeded = isOurs && fs.readFileSync(marker, "utf8").includes("true");
  // What an interrupted start left is incomplete, and its dates may be another day's.
  const inUse = (fs.statSync(path.join(folder, "lock"), { throwIfNoEntry: false })?.mtimeMs ?? 0) > Date.now() - 5000;
  if (isOurs && !seeded && inUse)
    throw new Problem(
      409,
      `The demo in ${folder} is still being loaded, so wait for it or try again in a few seconds.`,
    );
  if (isOurs && !seeded) fs.rmSync(folder, { recursive: true });
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(marker, JSON.stringify({ seeded }));
  return { marker, seeded };
}

export async function demo(options: ServeOptions): Promise<void> {
  const usual = process.env.STRESSBOARD_DATA;
  const data = options.data ?? (usual ? `${path.resolve(usual)}-demo` : "stressboard-demo-data");
  const { marker, seeded } = claimFolder(path.resolve(data));
  const given = process.env.STRESSBOARD_TOKEN?.trim();
  const token = given || newTokenSecret();
  Object.assign(process.env, {
    DATABASE_URL: "",
    STRESSBOARD_S3_BUCKET: "",
    STRESSBOARD_S3_ENDPOINT: "",
    STRESSBOARD_DEMO: "1",
    STRESSBOARD_TOKEN: token,
  });
  // Its own requests would fill the log.
  log.level = process.env.STRESSBOARD_LOG_LEVEL ||= "warn";
  const { url, dataFolder } = await startServer({ ...options, data });
  if (!seeded) {
    console.log(`Posting ${NIGHTS} days of synthetic results…`);
    await seed(new DemoClient(url, token), Math.floor(Date.now() / DAY_MS) * DAY_MS);
    fs.writeFileSync(marker, JSON.stringify({ seeded: true }));
  }
  keepTestRunning(new DemoClient(url, token));
  if (!given) console.log(`Admin token, until this demo stops: ${token}\n`);
  console.log(`The Stressboard demo is running at ${url} (synthetic data in ${dataFolder})`);
}
