import pino from "pino";
import { withoutOwnSecrets } from "@/lib/domain/secrets/own-secrets";
import { metrics } from "./metrics";

export const LOG_LEVELS = [...Object.keys(pino.levels.values), "silent"];

/** A person at a terminal wants only what is wrong. The launcher refuses a level that is none. */
function level(): string {
  const given = process.env.STRESSBOARD_LOG_LEVEL ?? "";
  return LOG_LEVELS.includes(given) ? given : process.stdout.isTTY ? "warn" : "info";
}

const MOST_WAITING_BYTES = 8 << 20;

/** A reader that has stopped reading must not stop the board, so lines wait in memory, and past a point are lost. */
function write(line: string): void {
  const { stdout } = process;
  // Starting a child that shares the pipe, as the embedded database does, makes it block for this process too.
  if (!stdout.isTTY) (stdout as { _handle?: { setBlocking?(on: boolean): void } })._handle?.setBlocking?.(false);
  if (stdout.writableLength < MOST_WAITING_BYTES) stdout.write(line);
}

/** JSON lines on standard output. No header, query or body is passed to it, and a stray secret is masked. */
export const log = pino(
  {
    level: level(),
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    hooks: {
      streamWrite: withoutOwnSecrets,
      logMethod(values, method, severity) {
        if (severity >= 50) metrics.loggedErrors.inc();
        method.apply(this, values);
      },
    },
  },
  { write },
);
