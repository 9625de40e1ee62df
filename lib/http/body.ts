import { checkLimit } from "@/lib/domain/api/limits";
import { createDecoder, detectEncoding } from "@/lib/util/encoding";
import { Problem } from "@/lib/util/problem";
import { storable, storableDeep } from "@/lib/util/text";

export async function* bodyChunks(request: Request): AsyncGenerator<Buffer> {
  const reader = request.body?.getReader();
  while (reader) {
    // The stream is not cancelled on a refusal, since that would close the socket before the answer is sent.
    const { done, value } = await reader.read().catch(() => {
      throw new Problem(400, "The connection broke before the whole body had arrived. Nothing was stored.");
    });
    if (done) return;
    yield Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  }
}

async function decodedBody(request: Request): Promise<string> {
  checkLimit("bodyBytes", Number(request.headers.get("content-length")), "The body");
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of bodyChunks(request)) {
    bytes += chunk.length;
    checkLimit("bodyBytes", bytes, "The body");
    chunks.push(chunk);
  }
  const whole = Buffer.concat(chunks);
  const text = createDecoder(detectEncoding(whole))(whole);
  // The decoder holds back half a character, which must not pass for an empty body.
  if (text === "" && bytes > 0) throw new Problem(422, "The body is not text.");
  return text.replace(/^\ufeff/, "");
}

/** A small body as text, in whatever encoding it was saved. */
export async function readText(request: Request): Promise<string> {
  return storable(await decodedBody(request));
}

function depthOf(json: string): number {
  let [depth, deepest, quoted] = [0, 0, false];
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (quoted && character === "\\") at++;
    else if (character === '"') quoted = !quoted;
    else if (!quoted && (character === "{" || character === "[")) deepest = Math.max(deepest, ++depth);
    else if (!quoted && (character === "}" || character === "]")) depth--;
  }
  return deepest;
}

export async function readJson(request: Request): Promise<unknown> {
  const text = await decodedBody(request);
  checkLimit("documentDepth", depthOf(text), "The body");
  try {
    return text.trim() === "" ? {} : storableDeep(JSON.parse(text));
  } catch {
    throw new Problem(422, "The body is not valid JSON.");
  }
}
