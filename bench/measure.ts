import assert from "node:assert/strict";
import { DASH, formatCount, formatNumber } from "@/lib/util/display";
import { median, percentileOfSorted, sortedFinite } from "@/lib/util/statistics";

export const inSeconds = (seconds: number | null): string => (seconds === null ? DASH : `${formatNumber(seconds)} s`);
export const inMs = (seconds: number): string => `${formatCount(seconds * 1000)} ms`;
export const asRatio = (ratio: number): string => `${ratio.toFixed(1)}×`;

export function printTable(head: string[], rows: string[][]): void {
  for (const cells of [head, head.map(() => "---"), ...rows]) console.log(`| ${cells.join(" | ")} |`);
}

export async function timed<T>(work: () => Promise<T>): Promise<{ result: T; seconds: number }> {
  const began = performance.now();
  const result = await work();
  return { result, seconds: (performance.now() - began) / 1000 };
}

/** In seconds. */
export interface Latency {
  median: number;
  p95: number;
}

export function latencyOf(seconds: number[]): Latency {
  const sorted = sortedFinite(seconds);
  return { median: percentileOfSorted(sorted, 0.5), p95: percentileOfSorted(sorted, 0.95) };
}

const WARM_UPS = 5;

/** The requests take turns, so that a slow spell of the machine falls on all alike. The first few are not counted. */
export async function inTurns(times: number, requests: ((turn: number) => Promise<unknown>)[]): Promise<Latency[]> {
  const tallies = requests.map((request) => ({ request, seconds: [] as number[] }));
  for (let turn = 0; turn < WARM_UPS + times; turn++)
    for (const { request, seconds } of tallies) seconds.push((await timed(() => request(turn))).seconds);
  return tallies.map(({ seconds }) => latencyOf(seconds.slice(WARM_UPS)));
}

export async function repeated(times: number, request: (turn: number) => Promise<unknown>): Promise<Latency> {
  const [latency] = await inTurns(times, [request]);
  assert.ok(latency);
  return latency;
}

const CLIENTS = 8;

/** Items a second, with each client taking the next item as soon as its last is answered. */
export async function rateOf<T>(items: T[], send: (item: T) => Promise<unknown>): Promise<number> {
  const queue = items.values();
  const client = async (): Promise<void> => {
    for (const item of queue) await send(item);
  };
  return items.length / (await timed(() => Promise.all(Array.from({ length: CLIENTS }, client)))).seconds;
}

/** The median, and then the least and the most. */
export function withSpread(values: number[], format: (value: number) => string): string {
  return `${format(median(values))} (${format(Math.min(...values))} to ${format(Math.max(...values))})`;
}
