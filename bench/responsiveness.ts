import { setTimeout as sleep } from "node:timers/promises";
import { formatCount } from "@/lib/util/display";
import { call } from "./http";
import { recordLines } from "./inputs";
import { inMs, latencyOf, printTable, timed } from "./measure";
import { seedOrganisation } from "./organisation";
import { COMPARISON, pageReads } from "./page-reads";
import { REQUESTS } from "./scale";
import { post, withServer } from "./server";

const UPLOADS = 4;

/** The pages' requests in turn, over and over, until some work ends. */
export async function readDuring(urls: string[], work: Promise<unknown>): Promise<string[]> {
  const waits: number[] = [];
  const ended = work.then(() => true);
  do waits.push((await timed(() => call(urls[waits.length % urls.length] ?? ""))).seconds);
  while (!(await Promise.race([ended, sleep(20, false)])));
  const { median, p95 } = latencyOf(waits);
  return [formatCount(waits.length), ...[median, p95, Math.max(...waits)].map(inMs)];
}

export async function benchResponsiveness(): Promise<void> {
  await withServer("profile_export.jsonl", recordLines(REQUESTS), async (board, file) => {
    await seedOrganisation(board.url);
    const urls = Object.entries(await pageReads(board.url))
      .filter(([name]) => name !== COMPARISON)
      .map(([, route]) => `${board.url}/api/v1/${route}`);
    await readDuring(urls, sleep(10_000));
    const idle = await readDuring(urls, sleep(10_000));
    const uploads = Array.from({ length: UPLOADS }, (_, index) => post(board, file, `upload-${index}`));
    printTable(
      ["The server is", "Reads", "Median", "p95", "Slowest"],
      [
        ["Idle", ...idle],
        [`Taking ${UPLOADS} uploads of 250 MB`, ...(await readDuring(urls, Promise.all(uploads)))],
      ],
    );
  });
}
