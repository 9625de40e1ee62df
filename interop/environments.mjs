// The released tools, in virtual environments that are kept between runs.
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { findProgram, installProgram } from "../scripts/services.mjs";

const DAY_MS = 24 * 60 * 60 * 1000;
const CACHE = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"), "stressboard-interop");
const PYTHON = process.env.PYTHON || "python3";

/**
 * The two tools share an environment, since most of their large dependencies are the same. lm-eval's API backend
 * needs no torch.
 */
const REQUIREMENTS = {
  pinned: ["aiperf==0.8.0", "lm_eval[api]==0.4.10"],
  newest: ["aiperf>=0.13.0", "lm_eval[api]>=0.4.13", "gguf"],
};

export const ENVIRONMENTS = Object.keys(REQUIREMENTS);

/** CI runs only the pinned tools against the stub. */
export const tagsOf = (/** @type {string} */ environment) => (environment === "pinned" ? [] : ["@long"]);

/** The environment of GuideLLM and inference-perf. */
export const LOAD_TOOLS = "load-tools";

export const TOKENIZER = "openai-community/gpt2";

/** The model that llama.cpp serves: small enough for one core. */
export const MODEL = { name: "HuggingFaceTB/SmolLM2-135M-Instruct", file: path.join(CACHE, "smollm2-q8_0.gguf") };

/**
 * Runs a program of an environment.
 * @param {string} environment
 * @param {string} program
 * @param {string[]} args
 * @param {string} [folder]
 * @returns {Promise<{ code: number | string, output: string }>}
 */
export function runIn(environment, program, args, folder = CACHE) {
  const env = {
    ...process.env,
    COLUMNS: "200",
    HF_DATASETS_CACHE: path.join(folder, "..", "datasets"),
    // AIPerf starts a dozen processes, and without cached bytecode each compiles every module that it imports.
    PYTHONDONTWRITEBYTECODE: "",
    // GuideLLM would start ten.
    GUIDELLM__MAX_WORKER_PROCESSES: "1",
  };
  return new Promise((resolve) => {
    execFile(
      programIn(environment, program),
      args,
      { cwd: folder, env, maxBuffer: 64 << 20, timeout: 900_000 },
      (error, stdout, stderr) => resolve({ code: error ? (error.code ?? error.message) : 0, output: stderr + stdout }),
    );
  });
}

/**
 * @param {string} environment
 * @param {string[]} args
 * @returns {Promise<void>}
 */
async function python(environment, args) {
  const { code, output } = await runIn(environment, "python", args);
  if (code !== 0) throw new Error(`Could not set up ${environment} in ${CACHE}:\n${output.slice(-3000) || code}`);
}

/**
 * uv installs these few hundred packages for a small part of pip's processor time.
 * @param {string[]} args
 * @returns {Promise<void>}
 */
async function uv(args) {
  if (!fs.existsSync(path.join(CACHE, "installer/bin/uv"))) {
    await promisify(execFile)(PYTHON, ["-m", "venv", "--clear", path.join(CACHE, "installer")]).catch((error) => {
      throw new Error(`This needs Python 3.11 to 3.13 with venv. Set PYTHON to name one.\n${error.message}`);
    });
    await python("installer", ["-m", "pip", "install", "--quiet", "uv"]);
  }
  // uv does not read pip's settings, so a mirror is passed on.
  const configured = await runIn("installer", "python", ["-m", "pip", "config", "get", "global.index-url"]);
  const index = process.env.PIP_INDEX_URL || (configured.code === 0 ? configured.output.trim() : "");
  await python("installer", ["-m", "uv", "--quiet", ...args, ...(index ? ["--default-index", index] : [])]);
}

/**
 * inference-perf needs Python 3.12, and GuideLLM needs torch, whose build on PyPI brings gigabytes of CUDA.
 * @param {string} folder
 * @returns {Promise<void>}
 */
async function createWithTorch(folder) {
  const where = ["--prefix", folder, "--override-channels", "--channel", "conda-forge"];
  const packages = ["python=3.12", "pytorch=*=cpu_generic*"];
  fs.rmSync(folder, { recursive: true, force: true });
  await promisify(execFile)("micromamba", ["create", "--yes", "--quiet", ...where, ...packages]).catch((error) => {
    throw new Error(`This needs micromamba, to install ${packages.join(" and ")}.\n${error.message}`);
  });
}

/**
 * The pinned environment is made once. The others look for newer releases once a day.
 * @param {string} name
 * @param {string[]} requirements
 * @returns {Promise<void>}
 */
async function install(name, requirements) {
  const stamp = path.join(CACHE, name, ".installed");
  const made = fs.statSync(stamp, { throwIfNoEntry: false });
  const fresh = made && (name === "pinned" || Date.now() - made.mtimeMs < DAY_MS);
  if (fresh && fs.readFileSync(stamp, "utf8") === requirements.join(" ")) return;
  console.log(`Installing ${requirements.join(" ")}…`);
  const folder = path.join(CACHE, name);
  if (!made && name === LOAD_TOOLS) await createWithTorch(folder);
  else if (!made) await uv(["venv", "--clear", "--python", path.join(CACHE, "installer/bin/python"), folder]);
  // Upgrading everything would replace that torch with PyPI's.
  const named = requirements.flatMap((requirement) => ["--upgrade-package", requirement]);
  await uv(["pip", "install", "--python", folder, ...(name === LOAD_TOOLS ? named : ["--upgrade"]), ...requirements]);
  fs.writeFileSync(stamp, requirements.join(" "));
}

/** @returns {Promise<void>} */
export async function installTools() {
  fs.mkdirSync(CACHE, { recursive: true });
  for (const [name, requirements] of Object.entries(REQUIREMENTS)) await install(name, requirements);
  // Their tests are all @long.
  if (!process.env.CI) await install(LOAD_TOOLS, ["guidellm>=0.8.1", "inference-perf>=0.7.0"]);
  // Fetched once here, so that the tools do not race to download it.
  const fetchTokenizer = `from transformers import AutoTokenizer; AutoTokenizer.from_pretrained("${TOKENIZER}")`;
  await python("pinned", ["-c", fetchTokenizer]);
  if (!fs.existsSync(MODEL.file))
    await python("newest", [path.join(import.meta.dirname, "write_gguf.py"), MODEL.name, MODEL.file]);
  installProgram("llama-server", "cpu_*");
  if (!findProgram("llama-server"))
    throw new Error("This needs llama.cpp's llama-server on the PATH, or micromamba to install it with.");
}

/**
 * @param {string} environment
 * @param {string} program
 */
export function programIn(environment, program) {
  return path.join(CACHE, environment, "bin", program);
}
