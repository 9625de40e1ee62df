import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scanChunks } from "@/lib/formats/text/scan";
import { BEGAN, dynamo, IN_ENGINE, log, sglang, traceback, vllm } from "./fixtures/lines";
import { serverLog } from "./server-log";
import { compileTeamPatterns } from "./team-patterns";

async function readWith(team, lines) {
  const scanner = serverLog("server.log", team, false);
  return scanner.finish(await scanChunks([scanner], [log(...lines)], 1)).log;
}

const read = (...lines) => readWith(compileTeamPatterns([]), lines);
const fatalIn = async (...lines) => (await read(...lines)).events.filter(({ fatal }) => fatal);
const json = (second, level, message, fields = {}) =>
  JSON.stringify({ time: new Date(BEGAN + second * 1000), level, target: "dynamo_llm::http", message, ...fields });

const MAIN = "dynamo/__main__.py <module>";
const CHAIN = "\nDuring handling of the above exception, another exception occurred:\n";
const ENGINE_DEAD = "vllm.v1.engine.exceptions.EngineDeadError: EngineCore encountered an issue.";
const STOPPING = dynamo(20, "INFO", "dynamo_runtime::runtime: Runtime shutdown initiated");

describe("Dynamo's frontend", () => {
  const request = (second, level, text) => dynamo(second, level, `http-request: dynamo_llm::http::service: ${text}`);
  const sent = (second, status, method = "POST", uri = "/v1/completions") =>
    request(second, status < 400 ? "INFO" : "ERROR", `http response sent status=${status} method=${method} uri=${uri}`);
  const noWorker = request(5, "ERROR", "request completed status=error error_detail=no backend worker available");
  const cutStream = request(21, "ERROR", "Stream ended before generation completed");

  test("counts answers, as text or as JSON, and makes no finding of them", async () => {
    const asJson = (status) =>
      json(4, "ERROR", "http response sent", { method: "POST", status, uri: "/v1/completions" });
    const lines = [sent(1, 200), sent(2, 404), sent(3, 503), sent(3, 200, "GET", "/v1/models"), asJson("500")];
    expect(await read(lines)).toMatchObject({ answered: 1, refused: 2, events: [] });
  });

  test("has lost its workers unless it answers again", async () => {
    const asJson = json(5, "ERROR", "request completed", { error_detail: "no backend worker available" });
    for (const line of [noWorker, asJson]) {
      expect(await fatalIn(line, sent(6, 200, "GET", "/health"))).toMatchObject([{ class: "symptom" }]);
      expect(await fatalIn(line, sent(6, 200))).toEqual([]);
    }
  });

  test("gives a message without the spans and the module before it", async () => {
    const nested = dynamo(1, "ERROR", "http-request:router.pick: request_span: No route");
    const { events } = await read(nested, request(2, "ERROR", "Bad body: too long"));
    expect(events).toMatchObject([{ message: "No route" }, { message: "Bad body: too long" }]);
  });

  test("is excused the streams that its own stopping cuts, and nothing else", async () => {
    expect(await fatalIn(STOPPING, cutStream)).toEqual([]);
    expect(await fatalIn(cutStream, STOPPING)).toHaveLength(1);
    expect(await fatalIn(STOPPING, traceback("ConnectionRefusedError: no store", MAIN))).toHaveLength(1);
  });
});

describe("Dynamo's worker", () => {
  test("dies with its lease, though it then stops in order", async () => {
    const lost = dynamo(19, "ERROR", "dynamo_runtime::etcd::lease: Unable to maintain lease. error=deadline exceeded");
    expect(await fatalIn(lost, STOPPING)).toMatchObject([{ class: "initiating", line: 1 }]);
  });

  test.each(["Initiating Dynamo Runtime shutdown.", "Initiating graceful shutdown due to: no slot"])(
    "has a dead engine when it warns: %s",
    async (text) => {
      expect(await fatalIn(dynamo(19, "WARN", `monitor.check: ${text}`), STOPPING)).toMatchObject([
        { class: "symptom" },
      ]);
    },
  );

  test("stops in order on a signal", async () => {
    const signal = dynamo(18, "INFO", "shutdown.begin: Received shutdown signal; unregistering endpoints");
    expect(await fatalIn(signal, dynamo(19, "ERROR", traceback(ENGINE_DEAD, "monitor.py check")))).toEqual([]);
    expect(await fatalIn(dynamo(18, "WARN", "main.stop: Initiating graceful shutdown due to a signal"))).toEqual([]);
  });

  test("has its traceback read from within a JSON record", async () => {
    const raised = traceback('ValueError: no "mlp" layer', IN_ENGINE);
    expect(await fatalIn(json(3, "ERROR", `EngineCore failed to start.\n${raised}`))).toMatchObject([
      { class: "initiating", message: 'ValueError: no "mlp" layer', traceback: raised, time: BEGAN + 3000 },
    ]);
  });

  test("keeps the level of a JSON record too long to read whole", async () => {
    expect(await fatalIn(json(3, "INFO", `Got text: Segmentation fault ${"and so on ".repeat(1000)}`))).toEqual([]);
  });
});

describe("Dynamo's start-up", () => {
  const began = dynamo(10, "INFO", "dynamo_runtime::distributed: Starting");
  const seconds = async (...lines) => {
    const { firstTime, readyTime } = await read(...lines);
    return (readyTime - firstTime) / 1000;
  };

  test.each([
    dynamo(70, "INFO", "main.setup: VllmWorker for m has been initialized"),
    dynamo(70, "INFO", "_core: Registered base model 'm' MDC"),
    dynamo(70, "INFO", "register.gate: Model registration succeeded"),
    dynamo(70, "INFO", 'dynamo_llm::watcher: Committed discovered model group model_name="m"'),
    json(70, "INFO", "added model", { model_name: "m" }),
  ])("ends at %s", async (ready) => {
    expect(await seconds(began, ready)).toBe(60);
  });

  test("begins at a library's line only if that is in the same zone", async () => {
    const ready = dynamo(70, "INFO", "_core: Registered base model 'm' MDC");
    for (const library of [sglang, (second, text) => vllm(second, "INFO", text)]) {
      expect(await seconds(library(0, "Loading"), began, ready)).toBe(70);
      expect(await seconds(library(-7 * 3600, "Loading"), began, ready)).toBe(60);
    }
  });
});

describe("a shutdown", () => {
  const died = (second) => sglang(second, `Scheduler hit an exception: ${traceback("KeyError: 4", "s.py run")}`);
  const signal = "Received terminate signal, starting graceful shutdown";

  test("does not excuse what is printed below it but happened before it", async () => {
    expect(await fatalIn(sglang(900, signal), died(100))).toMatchObject([{ message: "KeyError: 4" }]);
    expect(await fatalIn(sglang(900, signal), died(899))).toEqual([]);
  });

  test("stamped in UTC is not compared with local time", async () => {
    expect(await fatalIn(dynamo(3600, "INFO", `main.stop: ${signal}`), died(1))).toEqual([]);
  });

  test("by Ctrl-C excuses asyncio's cancellation, and no other exception that it interrupts", async () => {
    const interrupt = traceback("KeyboardInterrupt", MAIN);
    const cancelled = traceback("asyncio.exceptions.CancelledError", "runners.py run");
    expect(await fatalIn(cancelled, CHAIN, interrupt)).toEqual([]);
    expect(await fatalIn(cancelled, interrupt)).toHaveLength(1);
    expect(await fatalIn(traceback("KeyError: 4", "x.py run"), CHAIN, interrupt)).toHaveLength(1);
  });
});

test("an AMD GPU's fault comes before the abort that it causes", async () => {
  expect(
    await fatalIn("Memory access fault by GPU node-3 on address 0x7f00.", "Fatal Python error: Aborted"),
  ).toMatchObject([{ class: "initiating" }, { class: "crash" }]);
});

test("pip's complaint is not the server's error", async () => {
  expect((await read("ERROR: pip's dependency resolver found conflicts")).events).toEqual([]);
});

test("a storm's frames read at once give what they give line by line", async () => {
  const frames = fc.array(fc.constantFrom("a.py run", "b.py step", IN_ENGINE), { minLength: 1, maxLength: 4 });
  const raised = fc.tuple(fc.constantFrom("KeyError: 4", "ValueError: no slot"), frames);
  // A team's pattern makes the scan look at every line.
  const team = compileTeamPatterns([{ action: "fatal", pattern: "never printed" }]);
  await fc.assert(
    fc.asyncProperty(fc.array(raised, { minLength: 2, maxLength: 12 }), async (storm) => {
      const lines = storm.map(([message, places]) => traceback(message, ...places));
      const { events } = await readWith(team, lines);
      expect(events.reduce((sum, { count }) => sum + count, 0)).toBe(storm.length);
      expect((await read(lines)).events).toEqual(events);
    }),
    { seed: 4, numRuns: 100 },
  );
});
