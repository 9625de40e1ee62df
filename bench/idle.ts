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
    const [started, paged, idle]: [number[], number[], number[]] = [[], [], []];
    for (const _ of range(STARTS))
      await withBoard({ data }, async ({ url, pid }) => {
        started.push(usage(pid)?.cpuSeconds ?? Number.NaN);
        for (const route of ["/", "/api/v1/overview"]) await call(url + route);
        paged.push(usage(pid)?.cpuSeconds ?? Number.NaN);
        await sleep(IDLE_MS);
        idle.push(usage(pid)?.memory ?? Number.NaN);
      });
    printTable(
      ["Processor time to start", "With the first page", "Memory when idle"],
      [[withSpread(started, inSeconds), withSpread(paged, inSeconds), withSpread(idle, formatBytes)]],
    );
  });
}
