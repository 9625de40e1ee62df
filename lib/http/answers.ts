import { chunk } from "es-toolkit";
import type { Posted } from "@/lib/services/ingest/ingest";
import { metrics } from "@/lib/services/metrics";
import { JsonAnswer } from "./json-answer";

export const runUrl = (id: string, origin: string): string => `${origin}/runs/${id}`;

export function withUrl<T extends { id: string }>(run: T, origin: string): T & { url: string } {
  return Object.assign({ id: run.id, url: runUrl(run.id, origin) }, run);
}

/** Takes a chunk only when the client has room for it. `Readable.toWeb` would queue up thousands, whatever their size. */
export function paced(content: AsyncIterable<Buffer | string>): ReadableStream<Uint8Array> {
  const chunks = content[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(typeof value === "string" ? Buffer.from(value) : value);
    },
    cancel: async () => void (await chunks.return?.()),
  });
}

const ITEMS_AT_ONCE = 200;

/** JSON whose first member is a list that may be long. Written at one go, 20,000 runs would stop the server for a second. */
function jsonWithList(name: string, items: object[], rest: object, status: number): Response {
  if (items.length <= ITEMS_AT_ONCE) return new JsonAnswer(JSON.stringify({ [name]: items, ...rest }), status);
  async function* pieces(): AsyncGenerator<string> {
    const frame = JSON.stringify({ [name]: [], ...rest });
    const inside = frame.indexOf("[") + 1;
    for (const [at, batch] of chunk(items, ITEMS_AT_ONCE).entries()) {
      yield (at === 0 ? frame.slice(0, inside) : ",") + JSON.stringify(batch).slice(1, -1);
      await new Promise(setImmediate);
    }
    yield frame.slice(inside);
  }
  return new Response(paced(pieces()), { status, headers: { "content-type": "application/json" } });
}

export function answerToPost({ created, runs, ...rest }: Posted, origin: string): Response {
  for (const { verdict } of created ? runs : []) metrics.runs.inc({ verdict });
  return jsonWithList(
    "runs",
    runs.map((run) => withUrl(run, origin)),
    rest,
    created ? 201 : 200,
  );
}

/** Always saved, never shown: a posted file could be a page with scripts. */
export function download(
  name: string,
  type: string,
  content: AsyncIterable<Buffer | string>,
  headers: Record<string, string> = {},
): Response {
  const encoded = encodeURIComponent(name).replace(
    /['()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16)}`,
  );
  return new Response(paced(content), {
    headers: {
      "content-type": type,
      "content-disposition": `attachment; filename="${name.replace(/[^\w. -]/g, "_")}"; filename*=UTF-8''${encoded}`,
      "x-content-type-options": "nosniff",
      ...headers,
    },
  });
}
