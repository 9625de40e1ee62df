import type { Evidence, Load, ScoreSet, TestResult } from "@/lib/domain/ingest/evidence";
import type { Outcome } from "@/lib/domain/runs/fields";
import type { Marathon, Score } from "@/lib/domain/runs/run";
import type { Line, Scanner } from "@/lib/formats/format";
import { withoutPrefix } from "@/lib/formats/text/line-prefix";
import { clip } from "@/lib/util/text";

const TEST = String.raw`(\S+\.py::[^\s[]+(?:\[[^\n]*?\](?= |$))?)`;
const VERBOSE_RESULT = new RegExp(`^${TEST} +(PASSED|FAILED|SKIPPED|ERROR)\\b`);
/** In the summary, and from pytest-xdist's workers: `[gw0] [ 50%] PASSED id`. */
const SUMMARY_RESULT = new RegExp(
  String.raw`^(?:\[gw\d+\] (?:\[[ \d%/]+\] )?)?(PASSED|FAILED|ERROR|SKIPPED) ${TEST}(?: - (.*)| *)$`,
);
/** pytest prints a test's id when it begins. With `-s`, its result comes lines later. */
const BEGUN = new RegExp(`^${TEST}(?: |$)`);
const ENDING =
  /!{3} (KeyboardInterrupt|_pytest\.outcomes\.Exit)|\b(?:PASSED|FAILED|SKIPPED|ERROR|XFAIL|XPASS)\b(?: \(.{0,200}\))?(?: +\[ *\d+%\])? *\r?$|= \d+ [a-z].{0,200} in \d[\d.]*s/m;
const MARATHON_FAILURE =
  /(?:FAIL-FAST tripped|Harness tripped fail-fast): (?!\{)(.+)|((?:wait_until_done did not return cleanly|log_only probe failed:).*)/;
const MOST_TESTS = 20_000;

function scoreSet(score: Pick<Score, "task" | "filter" | "metric" | "phase">, value: string | undefined): ScoreSet {
  return { source: "harness", fields: {}, scores: [{ ...score, value: Number(value), stderr: null, samples: null }] };
}

/** What the TensorRT-LLM tests and pytest itself print. */
export function harnessOutput(): Scanner {
  const loads: Load[] = [];
  const scoreSets: ScoreSet[] = [];
  const tests = new Map<string, TestResult>();
  const found: Evidence = {};
  let running: string | undefined;

  function marathon(update: Partial<Marathon>): void {
    found.marathon = {
      mode: null,
      attached: false,
      plannedSeconds: null,
      probeIntervalSeconds: null,
      firstFailure: null,
      ...found.marathon,
      ...update,
    };
  }

  function result(test: string | undefined, word: string | undefined, message?: string): void {
    if (!test || !word || test.length > 600 || tests.size >= MOST_TESTS) return;
    // A test that passed and then failed in teardown is printed twice.
    const worseBefore = word === "PASSED" && tests.has(test);
    if (!worseBefore)
      tests.set(test, {
        test,
        outcome: word.toLowerCase() as Outcome,
        message: message ? clip(message, 1000) : null,
        seconds: null,
        reported: false,
      });
  }

  const readers: [RegExp, (match: string[]) => void][] = [
    [
      /(Baseline|Post-stress) accuracy: ([01](?:\.\d+)?)(?![\d.])/,
      ([, when, value]) => {
        scoreSets.push(
          scoreSet(
            {
              task: "gsm8k",
              filter: "flexible-extract",
              metric: "exact_match",
              phase: when === "Baseline" ? "before" : "after",
            },
            value,
          ),
        );
      },
    ],
    [
      /Mixed stress summary: accuracy=([01](?:\.\d+)?)(?![\d.%])/,
      ([, value]) => scoreSets.push(scoreSet({ task: "mixed_stress", filter: null, metric: "accuracy" }, value)),
    ],
    [
      /Server is ready after (\d+(?:\.\d+)?) seconds/,
      ([, seconds]) => Object.assign(found, { startupSeconds: Number(seconds) }),
    ],
    [
      /\[aiperf-gate\] non-cancellation errors: (\d{1,9})\/(\d{1,9}) .*?cancelled: (\d{1,9}),/,
      (match) => {
        const [errored = 0, considered = 0, cancelled = 0] = match.slice(1).map(Number);
        if (errored <= considered)
          loads.push({
            tool: "aiperf",
            source: "harness",
            fields: {},
            metrics: {},
            counts: { ok: considered - errored, cancelled, errored },
          });
      },
    ],
    [/\[harness\] start\(\).{1,6}mode=(\w+)/, ([, mode]) => marathon({ mode })],
    [/\[harness\] setup\(\) attached to external cluster/, () => marathon({ attached: true })],
    [
      /\[log_only\] probing \S+ every (\d+(?:\.\d+)?)s for (\d+(?:\.\d+)?)s/,
      ([, every, total]) =>
        marathon({ mode: "log_only", probeIntervalSeconds: Number(every), plannedSeconds: Number(total) }),
    ],
    [/\[load_thread\] running for (\d+(?:\.\d+)?)s/, ([, total]) => marathon({ plannedSeconds: Number(total) })],
    [
      MARATHON_FAILURE,
      ([, reason, other]) =>
        marathon({ firstFailure: found.marathon?.firstFailure ?? clip(reason ?? other ?? "", 500) }),
    ],
    [
      BEGUN,
      ([, test]) => {
        if (test && !tests.has(test)) running = test;
      },
    ],
    [VERBOSE_RESULT, ([, test, word]) => result(test, word)],
    [SUMMARY_RESULT, ([, word, test, message]) => result(test, word, message)],
  ];

  function line({ text: raw }: Line): void {
    const text = withoutPrefix(raw);
    // pytest echoes a failed test's source, which holds these same words.
    if (/^(?:>| {4}) .*["']/.test(text)) return;
    for (const [pattern, read] of readers) {
      const match = pattern.exec(text);
      if (match) read(match);
    }
  }

  /** Looked for only while a test runs, so that a server's log pays nothing for it. */
  function afterChunk(text: string): void {
    const ending = running && ENDING.exec(text.slice(Math.max(0, text.lastIndexOf(running))));
    if (!ending) return;
    if (ending[1]) result(running, "ERROR", "pytest was interrupted in this test");
    running = undefined;
  }

  function finish(): ReturnType<Scanner["finish"]> {
    // Alone, a test with no result may be output that was posted from inside that test.
    if (running && tests.size > 0 && !tests.has(running)) result(running, "ERROR", "The output stops in this test");
    return loads.length + scoreSets.length + tests.size + Object.keys(found).length > 0
      ? { format: "pytest-output", loads, scoreSets, tests: [...tests.values()], ...found }
      : null;
  }

  return {
    triggers: [
      ..." accuracy: |Mixed stress summary|Server is ready after|[aiperf-gate]|[harness]|[log_only]|[load_thread]".split(
        "|",
      ),
      ..."tripped fail-fast|wait_until_done did|log_only probe".split("|"),
      /\.py::/g,
    ],
    busy: () => false,
    line,
    afterChunk,
    finish,
    soFar: () => found,
  };
}
