import { setTimeout as sleep } from "node:timers/promises";
import { range } from "es-toolkit";
import { formatBytes } from "@/lib/util/display";
import { call } from "./http";
import { inSeconds, printTable, withSpread } from "./measure";
import { usage, withBoard, withFolder } from "./server";

const STARTS = 3;
const IDLE_MS = 20_000;

/** A board that has been started before, with its embedded database. */
export async function benchIdle(): Promise<void> {
  await withFolder(async (data) => {
    await withBoard({ data }, async () => {});
    const [started, idle]: [number[], number[]] = [[], []];
    for (const _ of range(STARTS))
      await withBoard({ data }, async ({ url, pid }) => {
        started.push(usage(pid)?.cpuSeconds ?? Number.NaN);
        await call(`${url}/api/v1/overview`);
        await sleep(IDLE_MS);
        idle.push(usage(pid)?.memory ?? Number.NaN);
      });
    printTable(
      ["Processor time to start", "Memory when idle"],
      [[withSpread(started, inSeconds), withSpread(idle, formatBytes)]],
    );
  });
}
