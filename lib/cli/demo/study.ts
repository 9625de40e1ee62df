import { DAY_MS } from "@/lib/util/display";
import { simulate, summaryFile } from "./aiperf-files";
import type { Post } from "./post";
import { randomFor } from "./random";
import { QWEN, servedAt } from "./sweeps";

/** How much each router and size shortens the wait for the first token, and for each one after it. */
const DEPLOYMENTS = [
  { folder: "tp2/kv-aware", prefill: 0.9, decode: 1.42 },
  { folder: "tp2/round-robin", prefill: 1.7, decode: 1.6 },
  { folder: "tp4/kv-aware", prefill: 0.55, decode: 0.92 },
  { folder: "tp4/round-robin", prefill: 1, decode: 1 },
];

/** A folder as an engineer would leave it, with nothing but its names to say what differs. */
export function routerStudy(today: number): Post {
  const [random, startedAt] = [randomFor("router study"), today - 3 * DAY_MS];
  const files = DEPLOYMENTS.flatMap(({ folder, prefill, decode }) =>
    [4, 16, 64, 128].flatMap((concurrency) =>
      [1, 2].map((repeat) => {
        const served = servedAt(QWEN, "B200", concurrency);
        const shape = {
          ...{ model: QWEN, isl: 8192, osl: 1024, concurrency, requests: 128, streaming: true, startedAt },
          ttftMs: served.ttftMs * prefill * random.jitter(0.05),
          tpotMs: served.tpotMs * decode * random.jitter(0.02),
        };
        const name = `${folder}/concurrency${concurrency}/run_${repeat}/profile_export_aiperf.json`;
        return [name, summaryFile(shape, simulate(shape, random))];
      }),
    ),
  );
  const fields = { study: "router-modes", hardware: "B200", framework: "trtllm", "label.data": "synthetic" };
  return { files: Object.fromEntries(files), fields: { ...fields, startedAt: new Date(startedAt).toISOString() } };
}
