import type { Server } from "node:http";
import type { Socket } from "node:net";

/**
 * Returns a function that closes the server once every request in flight is answered. Node's own `close` also waits
 * for a connection that has asked nothing yet, and for the rest of an upload that was already refused.
 */
export function watchConnections(server: Server): () => Promise<void> {
  const unanswered = new Map<Socket, number>();
  let closing = false;

  function count(socket: Socket, change: number): void {
    if (socket.destroyed) return;
    if (!unanswered.has(socket)) socket.once("close", () => unanswered.delete(socket));
    unanswered.set(socket, (unanswered.get(socket) ?? 0) + change);
  }

  server.on("connection", (socket) => count(socket, 0));
  server.prependListener("request", ({ socket }, response) => {
    count(socket, 1);
    response.once("close", () => count(socket, -1));
    // A client that always has a request in flight would keep its connection, and so the server, for ever.
    if (closing) response.setHeader("connection", "close");
  });

  return async () => {
    closing = true;
    const dropAnswered = setInterval(() => {
      for (const [socket, requests] of unanswered) if (requests === 0) socket.destroy();
    }, 100);
    await new Promise((done) => server.close(done));
    clearInterval(dropAnswered);
  };
}
