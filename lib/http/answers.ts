export function withUrl<T extends { id: string }>(run: T, origin: string): T & { url: string } {
  return { ...run, url: `${origin}/runs/${run.id}` };
}

/** Takes a chunk only when the client has room for it. `Readable.toWeb` would queue up thousands, whatever their size. */
function paced(content: AsyncIterable<Buffer | string>): ReadableStream<Uint8Array> {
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
