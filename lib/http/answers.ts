import { Readable } from "node:stream";

export function withUrl<T extends { id: string }>(run: T, origin: string): T & { url: string } {
  return { ...run, url: `${origin}/runs/${run.id}` };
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
  return new Response(Readable.toWeb(Readable.from(content, { objectMode: false })) as ReadableStream, {
    headers: {
      "content-type": type,
      "content-disposition": `attachment; filename="${name.replace(/[^\w. -]/g, "_")}"; filename*=UTF-8''${encoded}`,
      "x-content-type-options": "nosniff",
      ...headers,
    },
  });
}
