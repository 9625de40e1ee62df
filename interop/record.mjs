// Records AIPerf against llama.cpp with faults whose cause is known: node interop/record.mjs FOLDER [NAME…]
// The times are real, so run it on an idle machine. A recording that FOLDER already has is kept.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { createGzip } from "node:zlib";
import tar from "tar-stream";
import { findProgram } from "../scripts/services.mjs";
import { MODEL, runIn, TOKENIZER } from "./environments.mjs";

/** Another shape of load: a longer prefix, the server's own token counts, and more users than slots. */
const LONG = `--use-server-token-count --prompt-prefix-length 256 --isl 16 --osl 8 --concurrency 6 --request-count 30
  --warmup-request-count 1`;
const RATE = "--request-rate 0.8 --concurrency 16 --request-count 20";

/** @type {Record<string, { server?: string, load?: string, quantization?: string, pauseSeconds?: number }>} */
const RECORDINGS = {
  baseline: {},
  "fewer-slots": { server: "--parallel 1" },
  "cache-off": { server: "--no-cache-prompt" },
  "longer-outputs": { load: "--osl 32" },
  pause: { pauseSeconds: 8 },
  "slower-decode": { quantization: "Q4_0" },
  unchanged: {},
  "unchanged-again": {},
  "long-baseline": { load: LONG },
  "long-cache-off": { load: LONG, server: "--no-cache-prompt" },
  "long-two-slots": { load: LONG, server: "--parallel 2" },
  "long-pause": { load: LONG, pauseSeconds: 4 },
  "long-unchanged": { load: LONG },
  "rate-baseline": { load: RATE },
  "rate-pause": { load: RATE, pauseSeconds: 6 },
  "rate-slower-decode": { load: RATE, quantization: "Q4_0" },
  "rate-fewer-slots": { load: RATE, server: "--parallel 1" },
};

// Scrapes pile up during a pause, and would then hold all of the default eight HTTP threads for minutes.
const SERVER = "--host 127.0.0.1 --threads-http 64 --threads 1 --parallel 4 --ctx-size 2048 --metrics";
const LOAD = `--tokenizer ${TOKENIZER} --endpoint-type completions --isl 8 --osl 16 --prompt-prefix-length 64
  --prompt-prefix-pool-size 1 --extra-inputs ignore_eos:true --concurrency 4 --request-count 24 --warmup-request-count 4
  --random-seed 1 --slice-duration 2 --artifact-dir aiperf --ui-type none --workers-max 1 --record-processors 1
  --streaming --no-gpu-telemetry --server-metrics-formats json csv jsonl parquet`;
const ANSWERS_BEFORE_PAUSE = 12;

/** Later flags replace earlier ones of the same name. @param {string[]} lists */
function flags(...lists) {
  const each = lists.flatMap((list) => list.trim().split(/\s+(?=--)/)).filter(Boolean);
  return [...new Map(each.map((flag) => [flag.split(" ")[0], flag.split(" ")])).values()].flat();
}

/** @param {() => boolean | Promise<boolean>} holds */
async function until(holds) {
  for (const deadline = Date.now() + 300_000; !(await holds()); await sleep(100))
    if (Date.now() > deadline) throw new Error("The server did not get that far. See server.log.");
}

async function freePort() {
  const probe = net.createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const address = probe.address();
  await once(probe.close(), "close");
  return typeof address === "object" && address?.port;
}

/** @param {string} program @param {string} [quantization] */
function weights(program, quantization) {
  if (!quantization) return path.basename(MODEL.file);
  const file = MODEL.file.replace("q8_0", quantization.toLowerCase());
  const quantize = path.join(path.dirname(program), "llama-quantize");
  if (!fs.existsSync(file))
    execFileSync(quantize, ["--allow-requantize", MODEL.file, file, quantization], { stdio: "ignore" });
  return path.basename(file);
}

/** @param {string} folder @param {(typeof RECORDINGS)[string]} recording */
async function record(folder, { server = "", load = "", quantization, pauseSeconds }) {
  fs.mkdirSync(folder, { recursive: true });
  const program = findProgram("llama-server") ?? "llama-server";
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const logFile = path.join(folder, "server.log");
  const log = fs.openSync(logFile, "w");
  // The weights are named from their own folder, which keeps this machine's paths out of the log.
  const child = spawn(program, flags(SERVER, `--port ${port} --model ${weights(program, quantization)}`, server), {
    cwd: path.dirname(MODEL.file),
    stdio: ["ignore", log, log],
  });
  const exited = once(child, "exit");
  try {
    await until(() =>
      fetch(`${url}/health`).then(
        ({ ok }) => ok,
        () => false,
      ),
    );
    const running = runIn(
      "newest",
      "aiperf",
      ["profile", ...flags(LOAD, `--model ${MODEL.name} --url ${url}`, load)],
      folder,
    );
    if (pauseSeconds) {
      await until(() => fs.readFileSync(logFile, "utf8").split("stop processing").length > ANSWERS_BEFORE_PAUSE);
      child.kill("SIGSTOP");
      await sleep(pauseSeconds * 1000);
      child.kill("SIGCONT");
    }
    const { code, output } = await running;
    if (code !== 0) throw new Error(`AIPerf ended with ${code}:\n${output.slice(-3000)}`);
    fs.writeFileSync(path.join(folder, "metrics.txt"), await (await fetch(`${url}/metrics`)).text());
  } finally {
    child.kill("SIGCONT");
    child.kill("SIGTERM");
    await exited;
    fs.closeSync(log);
  }
}

const KEPT = ["profile_export_aiperf.json", "profile_export.jsonl", "server_metrics_export.json"];

/** Writes FOLDER.tar.gz, a fixture: AIPerf's default files and the log, without this machine's path. @param {string} folder */
async function pack(folder) {
  const archive = tar.pack();
  for (const name of [...KEPT.map((file) => `aiperf/${file}`), "server.log"])
    archive.entry(
      { name, mtime: new Date(0) },
      fs.readFileSync(path.join(folder, name), "utf8").replaceAll(`${folder}/`, ""),
    );
  archive.finalize();
  await pipeline(archive, createGzip({ level: 9 }), fs.createWriteStream(`${folder}.tar.gz`));
}

const [target, ...named] = process.argv.slice(2);
if (!target || named.some((name) => !(name in RECORDINGS)))
  throw new Error(`Give a folder, then any of: ${Object.keys(RECORDINGS).join(" ")}`);
for (const name of named.length > 0 ? named : Object.keys(RECORDINGS)) {
  const started = Date.now();
  const folder = path.resolve(target, name);
  if (!fs.existsSync(path.join(folder, "metrics.txt"))) await record(folder, RECORDINGS[name] ?? {});
  await pack(folder);
  console.log(`${name}: ${Math.round((Date.now() - started) / 1000)} s`);
}
