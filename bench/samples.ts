import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { sampleChangesSchema } from "@/lib/domain/samples/samples";
import { sampleLine } from "@/lib/formats/testing/lm-eval";
import { resultsJson } from "@/lib/formats/testing/samples";
import { DASH, formatBytes, formatCount } from "@/lib/util/display";
import { sha256 } from "@/lib/util/ids";
import { call } from "./http";
import { writeLines } from "./inputs";
import { inMs, inSeconds, printTable, timed } from "./measure";
import { post, withFolder, withRestartedBoard } from "./server";

const EXAMPLES = "Question: A shop sold 48 clips in April, and half as many in May. How many in all?\nAnswer: 72\n\n";

/** About 7 kB each, as with five examples in the prompt. Every `every`th answer is wrong. */
function* sampleLines(count: number, every: number): Generator<string> {
  for (let id = 0; id < count; id++) {
    const output = Array.from({ length: 20 }, (_, step) => sha256(`${id} ${step} ${every}`)).join(" ");
    yield sampleLine({ id, right: id % every > 0, prompt: `${EXAMPLES.repeat(55)}${id}`, output });
  }
}

async function archiveOf(folder: string, count: number, every: number): Promise<string> {
  fs.writeFileSync(path.join(folder, "results.json"), resultsJson(1 - 1 / every));
  await writeLines(path.join(folder, "samples_gsm8k.jsonl"), sampleLines(count, every));
  execFileSync("tar", ["-cf", "eval.tar", "results.json", "samples_gsm8k.jsonl"], { cwd: folder });
  return path.join(folder, "eval.tar");
}

export async function benchSamples(counts = [1320, 42_000]): Promise<void> {
  const rows: string[][] = [];
  for (const count of counts)
    await withFolder((folder) =>
      withRestartedBoard(path.join(folder, "data"), async (board) => {
        const base = await post(board, await archiveOf(folder, count, 10));
        const head = await post(board, await archiveOf(folder, count, 5));
        const sides = `base=run:${base.run.id}&head=run:${head.run.id}`;
        const counted = await timed(() => call(`${board.url}/api/v1/sample-changes?${sides}`));
        assert.equal(sampleChangesSchema.parse(JSON.parse(String(counted.result))).tasks[0]?.lost, count / 10);
        const listed = await timed(() =>
          call(`${board.url}/api/v1/sample-changes/questions?${sides}&task=gsm8k&filter=none&metric=exact_match`),
        );
        const memory = base.memoryRise === null ? DASH : formatBytes(base.memoryRise);
        rows.push([
          formatCount(count),
          formatBytes(base.bytes),
          inSeconds(base.seconds),
          memory,
          inMs(counted.seconds),
          inMs(listed.seconds),
        ]);
      }),
    );
  printTable(
    ["Questions", "Size", "Uploaded, stored and read", "Memory rise", "Two runs' counts", "A page of outputs"],
    rows,
  );
}
