/** A synthetic stress test that runs for as long as the demo does. It is read as a follower would read it. */
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { LiveReading } from "@/lib/cli/live/reading";
import { DEFAULT_STALL_SECONDS } from "@/lib/domain/live/alarm-kinds";
import { readFields } from "@/lib/domain/runs/read-fields";
import { DEFAULT_SETTINGS } from "@/lib/domain/settings/settings";
import { type LoadShape, recordsFile, simulate } from "./aiperf-files";
import type { DemoClient } from "./post";
import { randomFor } from "./random";
import { MUSE_STRESS_TEST } from "./stress-tests";
import { MUSE, servedAt } from "./sweeps";
import { serverLog } from "./text-files";

const ROUTE = "/live-runs/synthetic-stress-test";
const REQUESTS = 4000;
const UPDATE_SECONDS = 2;
/** It is joined this far into its load. */
const FIRST_SHARE = 0.15;

const FILES = ["profile_export.jsonl", "server.log"].map((name, id) => ({ id, name, leftOver: null, ended: null }));
const FIELDS = {
  model: MUSE,
  hardware: "B200",
  test: MUSE_STRESS_TEST,
  isl: "8192",
  osl: "1024",
  concurrency: "128",
  build: "next-nightly",
  plannedRequests: String(REQUESTS),
  // Should the demo be suspended, its run is lost, and must then disturb no history.
  branch: "synthetic/live",
  "label.data": "synthetic",
};

async function playOnce(client: DemoClient): Promise<void> {
  const [random, { ttftMs, tpotMs }] = [randomFor("live"), servedAt(MUSE, "B200", 128)];
  const planned = {
    model: MUSE,
    isl: 8192,
    osl: 1024,
    concurrency: 128,
    requests: REQUESTS,
    streaming: false,
    ttftMs,
    tpotMs,
  };
  const requests = simulate({ ...planned, startedAt: 0 }, random).sort((a, b) => a.end - b.end);
  const until = (requests.at(-1)?.end ?? 0) / 1000;
  const shape: LoadShape = { ...planned, startedAt: Date.now() - FIRST_SHARE * until * 1000 };
  const log = serverLog({ ...shape, until, kvCacheUse: (at) => 0.58 + 0.02 * Math.sin(at / 20) }, random).split("\n");
  const expected = {
    fields: readFields(Object.entries(FIELDS)).fields,
    timing: undefined,
    stallSeconds: DEFAULT_STALL_SECONDS,
  };
  const reading = new LiveReading(expected, DEFAULT_SETTINGS);
  const isWritten = (line: string): boolean => {
    const [, month, day, year, time] = /\[(\d\d)\/(\d\d)\/(\d{4})-(\S+)\]/.exec(line) ?? [];
    return !(Date.parse(`${year}-${month}-${day}T${time}Z`) > Date.now());
  };
  for (let isFirst = true; requests.length > 1; isFirst = false) {
    const clock = (Date.now() - shape.startedAt) / 1000;
    const ended = requests.splice(
      0,
      requests.findIndex(({ end }, at) => end > clock * 1000 || at === requests.length - 1),
    );
    const lines = log.splice(
      0,
      Math.max(
        0,
        log.findIndex((line) => !isWritten(line)),
      ),
    );
    const texts = [ended.length > 0 && recordsFile(shape, ended), lines.length > 0 && `${lines.join("\n")}\n`];
    for (const [file, text] of texts.entries())
      if (text) await reading.add({ file, data: gzipSync(text) }, FILES, clock);
    const { status, detail } = await reading.look(FILES, clock);
    if (isFirst) await client.send("PUT", ROUTE, { fields: FIELDS, status });
    await client.send("POST", `${ROUTE}/updates`, { first: 0, pieces: [], status, detail });
    await sleep(UPDATE_SECONDS * 1000, null, { ref: false });
  }
}

export async function keepTestRunning(client: DemoClient): Promise<never> {
  // The board may be stopping, or its database restarting.
  for (;;) await playOnce(client).catch(() => sleep(UPDATE_SECONDS * 1000, null, { ref: false }));
}
