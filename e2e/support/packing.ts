import { execFileSync } from "node:child_process";
import { buffer } from "node:stream/consumers";
import tar from "tar-stream";
import yazl from "yazl";
import type { Files } from "./api";

/** `special` are entries with no content, such as links. */
export function tarOf(files: Files, special: tar.Headers[] = []) {
  const pack = tar.pack();
  for (const header of special) pack.entry(header);
  for (const [name, content] of Object.entries(files)) pack.entry({ name }, content);
  pack.finalize();
  return buffer(pack);
}

export function zipOf(files: Files, options: Partial<yazl.Options> = {}) {
  const zip = new yazl.ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name, options);
  zip.end();
  return buffer(zip.outputStream);
}

/** Compressed by the real program, such as `zstd --long`. */
export function compressed(command: string, content: string | Buffer) {
  const [program, ...flags] = command.split(" ");
  return execFileSync(program, [...flags, "-c"], { input: content, maxBuffer: 1e9, stdio: "pipe" });
}
