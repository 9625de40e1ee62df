import { pino } from "pino";

/** JSON lines on standard output. Nothing that could hold a token is ever passed to it. */
export const log = pino(
  { level: process.env.STRESSBOARD_LOG_LEVEL || "warn", base: undefined, timestamp: pino.stdTimeFunctions.isoTime },
  process.stdout,
);
