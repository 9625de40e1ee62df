import type { PGlite } from "@electric-sql/pglite";

/** Parse, Bind, Describe, Execute and Close. A client waits for no answer to these before it sends a Sync. */
const WITHIN_A_STATEMENT = new Set(Buffer.from("PBDEC"));
const MOST_HELD_BYTES = 1 << 16;

/**
 * A statement is five messages, and PGlite's socket writes each one's answer by itself, waking the server every time.
 * This holds the output back as PostgreSQL does.
 */
export function gatherOutput(database: PGlite): void {
  const execute = database.execProtocolRawStream.bind(database);
  let held: Buffer[] = [];
  let bytes = 0;
  database.execProtocolRawStream = async (message, options) => {
    const take = (): Buffer => {
      const whole = Buffer.concat(held);
      [held, bytes] = [[], 0];
      return whole;
    };
    // A connection's first message has no type. What is held was for one that broke.
    if (message[0] === 0) take();
    await execute(message, {
      ...options,
      onRawData(data) {
        held.push(Buffer.from(data));
        bytes += data.length;
        if (bytes > MOST_HELD_BYTES) options.onRawData(take());
      },
    });
    if (bytes > 0 && !WITHIN_A_STATEMENT.has(message[0] ?? 0)) options.onRawData(take());
  };
}
