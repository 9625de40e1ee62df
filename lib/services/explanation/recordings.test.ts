/** llama.cpp under AIPerf, with faults whose cause is known. `interop/record.mjs` made these. */
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { memoize, omit } from "es-toolkit";
import tar from "tar-stream";
import { describe, expect, test } from "vitest";
import { explain } from "@/lib/analysis/explanation/explain";
import { served } from "@/lib/analysis/explanation/testing/runs";
import { assembleRuns } from "@/lib/analysis/ingest/assembly/assemble";
import { judgeDraft } from "@/lib/analysis/ingest/judge-run";
import type { Cause } from "@/lib/domain/explanation/causes";
import type { ExplainedRun } from "@/lib/domain/explanation/explanation";
import { readFiles } from "@/lib/services/ingest/testing/judge-files";
import { orNotFound } from "@/lib/util/problem";

const FILES = {
  all: /./,
  "AIPerf's own": /^aiperf/,
  "no server metrics": /profile_export/,
  "no records": /\.json$/,
  "the summary": /_aiperf\.json$/,
};
type Kept = keyof typeof FILES;

const filesOf = memoize(async (name: string) => {
  const archive = tar.extract();
  archive.end(gunzipSync(fs.readFileSync(path.join(import.meta.dirname, "fixtures", `${name}.tar.gz`))));
  const files: Record<string, string> = {};
  for await (const entry of archive) files[entry.header.name] = await text(entry);
  return files;
});

async function read(name: string, kept: Kept): Promise<ExplainedRun> {
  const named = Object.entries(await filesOf(name));
  const { files } = await readFiles(Object.fromEntries(named.filter(([file]) => FILES[kept].test(file))));
  const { draft, timeline, serverMetrics } = orNotFound(assembleRuns(files, {}).runs[0], "run");
  const judged = judgeDraft(draft, { edits: {}, aliases: new Map(), receivedAt: "2027-01-01T00:00:00.000Z" });
  return {
    ...served(),
    ...judged,
    size: judged.requests.ok,
    silences: timeline?.silences ?? null,
    sources: serverMetrics?.sources ?? [],
  };
}

const runs = new Map<string, Promise<ExplainedRun>>();
function runOf(name: string, kept: Kept): Promise<ExplainedRun> {
  const run = runs.get(`${name} ${kept}`) ?? read(name, kept);
  runs.set(`${name} ${kept}`, run);
  return run;
}

const between = async (base: string, head: string, kept: Kept = "all") =>
  explain({ base: await runOf(base, kept), head: await runOf(head, kept) });

const ALIKE = [
  ["baseline", "unchanged", "unchanged-again"],
  ["long-baseline", "long-unchanged"],
  ["rate-baseline"],
] as const;
const [SHORT, LONG, RATE] = ALIKE;

/** The cause, and what is left of it where some files are missing: never another cause. */
const FAULTS: [string, readonly string[], Cause, Partial<Record<Kept, Cause>>?][] = [
  ["fewer-slots", SHORT, "queueing", { "no server metrics": "unknown", "the summary": "unknown" }],
  ["cache-off", SHORT, "prefix-cache"],
  ["longer-outputs", SHORT, "workload"],
  ["pause", SHORT, "stall"],
  ["slower-decode", SHORT, "decode"],
  // By the client's numbers alone, these three lie within chance.
  ["long-two-slots", LONG, "queueing", { "no server metrics": "none", "the summary": "none" }],
  ["long-pause", LONG, "stall", { "no records": "none", "the summary": "none" }],
  ["rate-fewer-slots", RATE, "queueing", { "no server metrics": "none", "the summary": "none" }],
  ["long-cache-off", LONG, "prefix-cache"],
  ["rate-pause", RATE, "stall"],
  ["rate-slower-decode", RATE, "decode", { "no server metrics": "unknown", "the summary": "unknown" }],
];

describe.each(Object.keys(FILES) as Kept[])("from %s", (kept) => {
  test.each(FAULTS)("%s is found", async (fault, bases, cause, without = {}) => {
    for (const base of bases) expect((await between(base, fault, kept)).cause, base).toBe(without[kept] ?? cause);
  });

  test("no change at all is none", async () => {
    for (const names of ALIKE)
      for (const base of names)
        for (const head of names) expect((await between(base, head, kept)).cause, `${base} ${head}`).toBe("none");
  });

  test.each(FAULTS)("undoing %s is none, unless that truly is slower", async (fault, bases) => {
    // On one core, four requests at once take longer than four in turn.
    const expected = fault.endsWith("fewer-slots") ? "decode" : "none";
    for (const base of bases) expect((await between(fault, base, kept)).cause, base).toBe(expected);
  });
});

test("the claims cite the recordings' own numbers", async () => {
  const summaryOf = async (head: string): Promise<string> => (await between("baseline", head)).summary;
  expect(await summaryOf("fewer-slots")).toBe(
    "Requests waited longer: the queue held 2.14 on average, against 0. The server ran at most 1 at once, against 4. Prefill and decode did not slow down.",
  );
  expect(await summaryOf("cache-off")).toContain("served 0% of prompt tokens, against 89%");
  expect(await summaryOf("longer-outputs")).toBe("Outputs were longer: 31.8 tokens, against 15.9 tokens (2×).");
  expect(await summaryOf("pause")).toContain("for 8.26 s no answer began or ended, with 4 requests in flight");
  expect(await summaryOf("slower-decode")).toBe("Decode slowed down: a token took 404 ms, against 138 ms (2.94×).");
});

test("llama.cpp's count of computed tokens shows a cache that is off, where responses have no usage", async () => {
  const without = async (name: string): Promise<ExplainedRun> => {
    const run = await runOf(name, "all");
    return { ...run, metrics: omit(run.metrics, ["prefix_cache_hit_rate", "cached_prompt_share"]) };
  };
  expect(explain({ base: await without("baseline"), head: await without("cache-off") }).cause).toBe("prefix-cache");
});
