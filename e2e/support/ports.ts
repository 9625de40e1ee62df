import { randomInt } from "node:crypto";
import { once } from "node:events";
import net from "node:net";

const given = new Set<number>();

/** For a program that cannot pick its own. It is below the ports that the system hands out, so that it stays free. */
export async function freePort(): Promise<number> {
  const port = randomInt(20_000, 32_000);
  const probe = net.createServer();
  const free = await once(probe.listen(port, "127.0.0.1"), "listening").catch(() => null);
  await new Promise((done) => probe.close(done));
  if (!free || given.has(port)) return freePort();
  given.add(port);
  return port;
}
