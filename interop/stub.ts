import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** A stalled request is held open until the client gives up. */
export type Fate = "answer" | "fail" | "stall";

interface StubOptions {
  /** What becomes of each request, by its place in the order of arrival. */
  fateOf?: (arrival: number) => Fate;
  reply?: (prompt: string) => string;
}

const TOKEN_GAP_MS = 5;

/** An OpenAI-compatible server on loopback, for chat and completions, streamed or not. */
export async function startStub({ fateOf = () => "answer", reply }: StubOptions) {
  const fates: Fate[] = [];
  const server = http.createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    const fate = fateOf(fates.length);
    fates.push(fate);
    if (fate === "stall") return;
    if (fate === "fail") return response.writeHead(500).end('{"error":"the stub was told to fail"}');

    const chat = request.url.endsWith("/chat/completions");
    const tokens = reply
      ? [reply(String(body.prompt))]
      : Array(body.max_completion_tokens ?? body.max_tokens).fill(" word");
    const object = chat ? `chat.completion${body.stream ? ".chunk" : ""}` : "text_completion";
    const payload = (text: string) => {
      const content = chat ? { [body.stream ? "delta" : "message"]: { role: "assistant", content: text } } : { text };
      return JSON.stringify({ id: "stub", object, model: body.model, choices: [{ index: 0, ...content }] });
    };
    response.writeHead(200, { "content-type": body.stream ? "text/event-stream" : "application/json" });
    for (const token of tokens) {
      await sleep(TOKEN_GAP_MS);
      if (body.stream) response.write(`data: ${payload(token)}\n\n`);
    }
    response.end(body.stream ? "data: [DONE]\n\n" : payload(tokens.join("")));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    fates,
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
