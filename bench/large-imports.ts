/** The largest uploads that the limits allow, and how long a read waits meanwhile. */
import { range } from "es-toolkit";
import { DAY_MS, formatBytes } from "@/lib/util/display";
import { postResults } from "./http";
import { inSeconds, printTable, timed } from "./measure";
import { readDuring } from "./responsiveness";
import { casesOf, fieldsOf, historyLine, resultOf } from "./results";
import { withBoard, withFolder } from "./server";

const CASES = casesOf(
  range(8).map((at) => `model-${at}`),
  [4, 16, 64, 256],
);

function lines(count: number): string[] {
  return range(count).map((at) => {
    const [night, each] = [Math.floor(at / CASES.length), CASES[at % CASES.length]];
    return each
      ? JSON.stringify(historyLine(resultOf(fieldsOf(each, `nightly-${night}`, Date.UTC(2026, 0, 1) + night * DAY_MS))))
      : "";
  });
}

const beside = (runs: number, files: number): Record<string, string> =>
  Object.fromEntries([
    ...lines(runs).map((line, at) => [`runs/${at}/run.json`, line]),
    ...range(files).map((at) => [`note-${at}.md`, `Note ${at}\n`]),
  ]);

const UPLOADS: Record<string, () => Record<string, string>> = {
  "500 runs beside 2,000 shared files": () => beside(500, 2000),
  "2,000 runs beside 8,000 shared files": () => beside(2000, 8000),
  "A history of 20,000 runs": () => ({ "runs.jsonl": lines(20_000).join("\n") }),
};

export async function benchLargeImports(): Promise<void> {
  const rows: string[][] = [];
  for (const [name, filesOf] of Object.entries(UPLOADS))
    await withFolder((data) =>
      withBoard({ data }, async ({ url }) => {
        const files = filesOf();
        const posting = timed(() => postResults(url, {}, files));
        const reads = await readDuring(
          ["runs?limit=50", "overview"].map((route) => `${url}/api/v1/${route}`),
          posting,
        );
        const { result, seconds } = await posting;
        rows.push([name, inSeconds(seconds), formatBytes(result.length), ...reads.slice(1)]);
      }),
    );
  printTable(["Upload", "Answered in", "Answer", "Median read", "p95", "Slowest"], rows);
}
