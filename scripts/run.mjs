// These scripts run before anything is installed or compiled, so they are JavaScript, with types in JSDoc.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = path.resolve(path.dirname(fileURLToPath(import.meta.url)), "..");

/** @type {NodeJS.ProcessEnv} */
export const toolEnvironment = {
  ...process.env,
  PATH: `${path.join(root, "node_modules", ".bin")}${path.delimiter}${process.env.PATH}`,
  NEXT_TELEMETRY_DISABLED: "1",
  CHECKPOINT_DISABLE: "1",
  PRISMA_HIDE_UPDATE_MESSAGE: "1",
  // Generating the client needs no engine, but Prisma tries to download one unless this names an executable.
  PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
};

/**
 * Runs a command in the project's folder, and exits if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [variables]
 * @param {{ quiet?: boolean }} [options] With `quiet`, its output is shown only if it fails.
 * @returns {void}
 */
export function run(command, args, variables = {}, { quiet = false } = {}) {
  const { status, error, stdout, stderr } = spawnSync(command, args, {
    cwd: root,
    stdio: quiet ? "pipe" : "inherit",
    maxBuffer: 64 << 20,
    env: { ...toolEnvironment, ...variables },
    shell: process.platform === "win32",
  });
  if (status === 0) return;
  if (quiet) console.error(`${stdout ?? ""}${stderr ?? ""}`);
  console.error(`\`${[command, ...args].join(" ")}\` failed${error ? `: ${error.message}` : ""}.`);
  process.exit(status ?? 1);
}
