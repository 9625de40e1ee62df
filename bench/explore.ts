import assert from "node:assert/strict";
import path from "node:path";
import { chromium } from "@playwright/test";
import { chunk } from "es-toolkit";
import { randomFor } from "@/lib/cli/demo/random";
import type { Exploration } from "@/lib/domain/explore/explore";
import { formatBytes, formatCount } from "@/lib/util/display";
import { CHROMIUM_ARGUMENTS, findChromium } from "@/scripts/chromium.mjs";
import { embeddedIn, summarised } from "./growth";
import { callForJson, postResults } from "./http";
import { inMs, latencyOf, printTable, timed } from "./measure";
import { multiply } from "./multiply";
import { LAST_NIGHT, SEEDED_RUNS, seedOrganisation, TEAM } from "./organisation";
import { visit } from "./pages";
import { fieldsOf, historyLine, resultOf } from "./results";
import { withBoard, withFolder } from "./server";

const STUDY = "tuning";
const VISITS = 5;
const GRID = {
  max_batch_size: [16, 32, 64, 128, 256],
  max_num_tokens: [1024, 2048, 4096, 8192, 16_384],
  "kv_cache_config.free_gpu_memory_fraction": [0.7, 0.8, 0.85, 0.9, 0.95],
  "kv_cache_config.dtype": ["auto", "fp8"],
  enable_chunked_prefill: [false, true],
};
const LOADS = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512];
/** A real config has many more settings than a study tunes. */
const FIXED = Object.fromEntries(Array.from({ length: 15 }, (_, at) => [`fixed_config.setting_${at}`, at]));

/** 5,000 runs, each a configuration of its own: the most points that so many runs can make. */
function studyLines(): string[] {
  const profiles = Object.entries(GRID).reduce<object[]>(
    (all, [key, values]) => all.flatMap((each) => values.map((value) => ({ ...each, [key]: value }))),
    [FIXED],
  );
  return profiles.flatMap((profile) =>
    LOADS.map((concurrency) => {
      const fields = fieldsOf({ model: "tuned", hardware: "B200", concurrency }, "tuned", LAST_NIGHT);
      const level = randomFor(JSON.stringify(profile)).jitter(0.2);
      return JSON.stringify({ ...historyLine(resultOf(fields, level)), test: undefined, profile });
    }),
  );
}

export async function postStudy(url: string): Promise<void> {
  for (const lines of chunk(studyLines(), 1000))
    await postResults(url, { study: STUDY }, { "runs.jsonl": lines.join("\n") });
  await summarised(url);
}

export async function timeExplore(url: string): Promise<void> {
  const views = {
    "A study of 5,000 configurations, as it opens": `study=${STUDY}`,
    "The same, with two limits and five panels": `study=${STUDY}&max.ttft.p99=900&min.user_throughput.p50=40&facet=profile.max_batch_size`,
    "The same, as parallel coordinates": `study=${STUDY}&chart=parallel`,
    "One model's nightlies": `model=${TEAM}-dense`,
  };
  const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGUMENTS });
  const rows: string[][] = [];
  try {
    for (const [name, query] of Object.entries(views)) {
      const { data } = await visit(browser, `${url}/explore?${query}`);
      const answer = await timed(() => callForJson<Exploration>(`${url}/api/v1/explore?${query}`));
      const { length } = answer.result.points;
      assert.ok(query.includes(STUDY) ? length === 5000 : length > 0);
      const seconds: number[] = [];
      while (seconds.length < VISITS) seconds.push((await visit(browser, `${url}/explore?${query}`)).seconds);
      rows.push([name, formatCount(length), inMs(latencyOf(seconds).median), inMs(answer.seconds), formatBytes(data)]);
    }
  } finally {
    await browser.close();
  }
  printTable(["Explore", "Points", "Drawn in", "GET /explore alone", "Data sent"], rows);
}

/** `multiple` times the seeded organisation's runs are on the board, besides the study's. */
export function benchExplore(multiple = 10): Promise<void> {
  return withFolder(async (folder) => {
    const store = embeddedIn(path.join(folder, "board"));
    await withBoard(store, ({ url }) => seedOrganisation(url).then(() => summarised(url)));
    const seededAt = new Date();
    await store.connect((execute) => multiply(execute, 1, multiple - 1, seededAt));
    await withBoard(store, async ({ url }) => {
      await postStudy(url);
      console.log(`On a board of over ${formatCount(multiple * SEEDED_RUNS)} runs.\n`);
      await timeExplore(url);
    });
  });
}
