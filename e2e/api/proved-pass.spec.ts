import fc from "fast-check";
import { access, everyTenSeconds, log, report, VLLM_START } from "../../lib/formats/server-log/fixtures/lines";
import { gsm8kTable } from "../support/harness";
import { rounds } from "../support/rounds";
import { expect, test } from "../support/test";
import { timedLoad } from "../support/timed-load";

const GREENNESS = { fail: 0, invalid: 0, unjudged: 1, pass: 2 };

/** A job's folder, in which the server wedges at a given second or never. */
function job(concurrency: number, wedgeAt: number | null) {
  const busy = everyTenSeconds(0, wedgeAt ?? 600, (second) => report(second, 800, concurrency));
  const last = wedgeAt === null ? report(640, 0, 0) : report(wedgeAt + 20, 0, 0, concurrency);
  return {
    ...timedLoad({ concurrency, ...(wedgeAt === null ? {} : { wedgeAt }) }),
    "server.log": log(VLLM_START, access(), busy, last),
    "lm_eval.txt": gsm8kTable(0.9),
  };
}

test("a file that is emptied, cut short or garbled never makes a run greener", async ({ api }) => {
  const damages = fc.constantFrom(
    () => "",
    (text: string) => text.slice(0, 60),
    (text: string) => Buffer.alloc(text.length, 1),
  );
  const jobs = fc.tuple(fc.constantFrom(1, 16), fc.option(fc.integer({ min: 30, max: 400 }), { freq: 3 }));
  await fc.assert(
    fc.asyncProperty(jobs, fc.nat(4), damages, async ([concurrency, wedgeAt], place, damage) => {
      const files = job(concurrency, wedgeAt);
      const [name, text] = Object.entries(files)[place];
      const [whole] = await api.runs(files);
      expect(whole.verdict).toBe(wedgeAt === null ? "pass" : "fail");
      for (const run of await api.runs({ ...files, [name]: damage(text) }))
        expect(GREENNESS[run.verdict], `${name}: ${run.summary}`).toBeLessThanOrEqual(GREENNESS[whole.verdict]);
    }),
    { seed: 13, numRuns: rounds(30) },
  );
});

test("a wedge shows in whichever of the job's files are kept", async ({ api }) => {
  const files = Object.entries(job(1, 200)).filter(([name]) => name !== "lm_eval.txt");
  // Records alone do not say how long the load was to run.
  const kept = fc.subarray(files, { minLength: 1 }).filter((some) => some.some(([name]) => !name.endsWith(".jsonl")));
  await fc.assert(
    fc.asyncProperty(kept, async (some) => {
      expect((await api.runs(Object.fromEntries(some)))[0].verdict).toMatch(/fail|invalid/);
    }),
    { seed: 13, numRuns: rounds(30) },
  );
});
