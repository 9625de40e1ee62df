import { once } from "node:events";
import net from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { watchedSocket } from "./watched-socket";

const FULL = "SFATAL\0C53300\0Msorry, too many clients already\0\0";
const REFUSAL = Buffer.from(`E\0\0\0${String.fromCharCode(FULL.length + 4)}${FULL}`);

/** The watched socket says nothing, as during a long query. Only a new connection's greeting reaches `onGreeting`. */
async function watching(onGreeting: (from: net.Socket) => void, connectMs: number) {
  const server = net.createServer((from) => from.on("error", () => {}).on("data", () => onGreeting(from)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as net.AddressInfo;
  const socket = watchedSocket(`postgresql://board@127.0.0.1:${port}/board`, 10, connectMs).connect(port, "127.0.0.1");
  onTestFinished(() => {
    socket.destroy();
    server.close();
  });
  return socket;
}

test("a silent connection is closed when the database answers no new one either", async () => {
  const socket = await watching(() => {}, 10);
  await once(socket, "close");
  expect(socket.destroyed).toBe(true);
});

test("a long query is left alone while the database answers, even with a refusal", async () => {
  const refuse = vi.fn((from) => from.end(REFUSAL));
  const socket = await watching(refuse, 60_000);
  await vi.waitUntil(() => refuse.mock.calls.length >= 3, { timeout: 30_000 });
  expect(socket.destroyed).toBe(false);
});
