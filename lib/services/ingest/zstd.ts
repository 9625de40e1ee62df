import fs from "node:fs";
import { createRequire } from "node:module";
import { ZstdDecoder } from "@tootallnate/zstd-wasm";
import { checkLimit } from "@/lib/domain/api/limits";
import { messageOf, Problem } from "@/lib/util/problem";

/** The decoder cannot be paused within what it is given, and a byte can stand for 32 KB. So this is at most 16 MB. */
const STEP_BYTES = 512;
const CHUNK_BYTES = 128 << 10;
/** A whole frame that holds the word "end". */
const PROBE = Buffer.from("28b52ffd2003190000656e64", "hex");

let compiled: WebAssembly.Module | undefined;

function compile(): WebAssembly.Module {
  const file = createRequire(import.meta.url).resolve(/* turbopackIgnore: true */ "@tootallnate/zstd-wasm/zstd.wasm");
  return new WebAssembly.Module(fs.readFileSync(file));
}

async function newDecoder(): Promise<ZstdDecoder> {
  try {
    compiled ??= compile();
    return await ZstdDecoder.create(compiled);
  } catch (error) {
    throw new Problem(500, `The server could not start its zstd decoder: ${messageOf(error)}. Nothing was stored.`);
  }
}

/** The library does not say whether its input stopped inside a frame. Only between frames can it read another. */
function isBetweenFrames(decoder: ZstdDecoder): boolean {
  try {
    return Buffer.from(decoder.decode(PROBE)).toString() === "end";
  } catch {
    return false;
  }
}

export async function* unzstd(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  yield* decoded(await newDecoder(), chunks);
}

/** For a zip's files, one after another. Making a decoder for each would take longer than reading a small one. */
export function unzstdInTurn(): (chunks: AsyncIterable<Buffer>) => AsyncGenerator<Buffer> {
  let idle: ZstdDecoder | undefined;
  return async function* (chunks) {
    const decoder = idle ?? (await newDecoder());
    idle = undefined;
    yield* decoded(decoder, chunks);
    idle = decoder;
  };
}

async function* decoded(decoder: ZstdDecoder, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const pieces: Buffer[] = [];
  const total = { unpacked: 0, given: 0 };
  const keep = (piece: Uint8Array): void => {
    pieces.push(Buffer.from(piece));
    total.unpacked += piece.length;
  };
  try {
    for await (const chunk of chunks) {
      for (let at = 0; at < chunk.length; at += STEP_BYTES) {
        decoder.push(chunk.subarray(at, at + STEP_BYTES), keep);
        if (total.unpacked - total.given < CHUNK_BYTES) continue;
        // The worker's own limit does not see WebAssembly's memory. A window takes it only as far as it has been filled.
        checkLimit("readerBytes", Math.min(Reflect.get(decoder, "heap").length, total.unpacked));
        total.given = total.unpacked;
        yield* joined(pieces.splice(0));
      }
    }
    if (!isBetweenFrames(decoder)) throw new Error("its zstd data ends too soon");
  } catch (error) {
    // What came before the damage can still be salvaged.
    yield* joined(pieces);
    throw error;
  }
  yield* joined(pieces);
}

/** What would not compress comes out a step at a time, and so many small chunks would slow all that follows. */
function joined(pieces: Buffer[]): Buffer[] {
  return pieces.some((piece) => piece.length <= STEP_BYTES) ? [Buffer.concat(pieces)] : pieces;
}
