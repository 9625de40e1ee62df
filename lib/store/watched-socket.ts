/** A database that is frozen or cut off closes nothing, so a request would wait until TCP gives up, or for ever. */
import net from "node:net";
import pg from "pg";

/** Longer than the pool keeps an idle connection. */
const SILENCE_MS = 15_000;
export const CONNECT_MS = 10_000;

async function answersAnew(connectionString: string | undefined, withinMs: number): Promise<boolean> {
  const probe = new pg.Client({ connectionString, connectionTimeoutMillis: withinMs });
  probe.on("error", () => {});
  // A refusal in PostgreSQL's own words, such as too many clients, is an answer too.
  const answered = await probe.connect().then(
    () => true,
    (error: unknown) => error instanceof pg.DatabaseError,
  );
  void probe.end();
  return answered;
}

/**
 * A socket for the driver that closes when the database has fallen silent. A restore's statement may rightly take
 * hours, so silence alone decides nothing: the database must also leave a new connection unanswered.
 */
export function watchedSocket(url: string | undefined, silenceMs = SILENCE_MS, connectMs = CONNECT_MS): net.Socket {
  const socket = new net.Socket().setTimeout(silenceMs);
  return socket.on("timeout", async () => {
    const heard = socket.bytesRead;
    if ((await answersAnew(url, connectMs)) || socket.bytesRead > heard) socket.setTimeout(silenceMs);
    else socket.destroy();
  });
}
