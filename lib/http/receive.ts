import { createWriteStream } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import busboy from "busboy";
import { checkLimit, limitOf, pastLimit } from "@/lib/domain/api/limits";
import { isFieldName } from "@/lib/domain/runs/read-fields";
import { packingOf } from "@/lib/services/ingest/archives";
import { chunksOf } from "@/lib/services/ingest/from-disk";
import type { Receive } from "@/lib/services/ingest/ingest";
import type { Received } from "@/lib/services/ingest/prepare";
import type { ReceivedPart } from "@/lib/services/ingest/stage";
import { expectUpload } from "@/lib/services/ingest/upload-reader";
import { isProblem, messageOf, Problem } from "@/lib/util/problem";
import { clip } from "@/lib/util/text";
import { bodyChunks } from "./body";

const LONGEST_FIELD = 16 << 10;
const SMALL_BODY_BYTES = 128 << 10;

type Body = Omit<Received, "query">;

async function* limited(request: Request): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of bodyChunks(request)) {
    bytes += chunk.length;
    checkLimit("uploadBytes", bytes);
    yield chunk;
  }
}

async function toDisk(name: string, content: AsyncIterable<Buffer>, file: string): Promise<ReceivedPart> {
  const out = createWriteStream(file, { highWaterMark: 1 << 20 });
  await pipeline(content, out);
  return { name, file, bytes: out.bytesWritten };
}

/** Making and removing a file costs more than reading a summary does. Unpacking needs one, though. */
async function toMemory(name: string, content: AsyncIterable<Buffer>, file: string): Promise<ReceivedPart> {
  const chunks: Buffer[] = [];
  for await (const chunk of content) chunks.push(chunk);
  const whole = Buffer.concat(chunks);
  if (!packingOf(whole)) return { name, file: new Uint8Array(whole), bytes: whole.length };
  await fs.writeFile(file, whole);
  return { name, file, bytes: whole.length };
}

function holderFor(request: Request): typeof toDisk {
  const declared = request.headers.get("content-length");
  return declared !== null && Number(declared) <= SMALL_BODY_BYTES ? toMemory : toDisk;
}

async function multipart(request: Request, folder: string): Promise<Body> {
  const [parts, form]: [Promise<ReceivedPart>[], Body["form"]] = [[], []];
  /** Thousands of tiny files, all opened at once, would keep other requests waiting. */
  async function* atTheDisksPace(): AsyncGenerator<Buffer> {
    let written = 0;
    for await (const chunk of limited(request)) {
      yield chunk;
      // The last may go on in the next chunk.
      while (written < parts.length - 1) await parts[written++];
    }
  }
  try {
    const limits = { files: limitOf("files"), fields: limitOf("fields"), fieldSize: LONGEST_FIELD };
    const parser = busboy({
      headers: { "content-type": request.headers.get("content-type") ?? "" },
      preservePath: true,
      defParamCharset: "utf8",
      limits,
    });
    parser.on("file", (_field, content, { filename }) => {
      const part = holderFor(request)(filename ?? "", content, path.join(folder, `part-${parts.length}`));
      part.catch((error: Error) => parser.destroy(error));
      parts.push(part);
    });
    parser.on("field", (name, value, { valueTruncated }) => {
      if (valueTruncated)
        parser.destroy(
          new Problem(
            422,
            `The field ${clip(name ?? "", 80)} is over 16 KiB. To send a file with curl, write -F file=@PATH.`,
          ),
        );
      else form.push([name ?? "", value]);
    });
    parser.on("filesLimit", () => parser.destroy(pastLimit("files")));
    parser.on("fieldsLimit", () => parser.destroy(pastLimit("fields")));
    await pipeline(Readable.from(atTheDisksPace()), parser);
    // A browser sends an empty, nameless part for a file input left blank.
    return { parts: (await Promise.all(parts)).filter(({ name, bytes }) => name || bytes > 0), form };
  } catch (error) {
    await Promise.allSettled(parts);
    if (isProblem(error) || (error instanceof Error && "syscall" in error)) throw error;
    throw new Problem(422, `The multipart body is not well formed (${messageOf(error)}). Nothing was stored.`);
  }
}

/** curl labels any raw body as a form, so it is one only if it reads as our fields. */
async function asForm({ file, bytes }: ReceivedPart): Promise<Body["form"] | null> {
  const text = bytes < LONGEST_FIELD ? (await buffer(chunksOf(file))).toString() : "";
  const entries = /^[\w.]+=[^\n]*$/.test(text) ? [...new URLSearchParams(text)] : [];
  return entries.some(([name]) => isFieldName(name)) ? entries : null;
}

/** Takes in a post's body: multipart, or one file as the raw body. */
export function receiverOf(request: Request): Receive {
  return async (folder) => {
    const declared = Number(request.headers.get("content-length"));
    checkLimit("uploadBytes", declared);
    expectUpload(declared);
    const parameters = new URL(request.url).searchParams;
    const query = [...parameters].filter(([name]) => name !== "filename");
    const type = request.headers.get("content-type")?.toLowerCase() ?? "";
    if (type.startsWith("multipart/form-data")) return { ...(await multipart(request, folder)), query };
    const part = await holderFor(request)(
      parameters.get("filename") ?? "",
      limited(request),
      path.join(folder, "part-0"),
    );
    const form = type.startsWith("application/x-www-form-urlencoded") && !part.name ? await asForm(part) : null;
    return { parts: form || (part.bytes === 0 && !part.name) ? [] : [part], form: form ?? [], query };
  };
}
