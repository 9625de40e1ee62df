import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import tar from "tar-stream";
import { tarOf } from "./packing";

export const sha256 = (content: string | Buffer) => createHash("sha256").update(content).digest("hex");

/** A tar's files by name, in order. */
export async function untar(bytes: Buffer): Promise<Record<string, Buffer>> {
  const [extract, files] = [tar.extract(), {}];
  extract.end(bytes);
  for await (const entry of extract) files[entry.header.name] = await buffer(entry);
  return files;
}

export const entriesOf = (backup: Buffer) => untar(gunzipSync(backup));

/** Each table's rows as text, in an order that does not depend on the engine. */
export async function rowsIn(backup: Buffer) {
  const tables: Record<string, string[]> = {};
  for (const [name, content] of Object.entries(await entriesOf(backup))) {
    const table = /^tables\/(\w+)\//.exec(name)?.[1];
    if (table) tables[table] = [...(tables[table] ?? []), ...content.toString().trimEnd().split("\n")].sort();
  }
  return tables;
}

/** Packs changed entries with a digest that fits them, as another version of the writer would. */
export async function repacked({ "end.json": end, ...entries }: Record<string, Buffer | string>) {
  const digest = sha256(
    Object.entries(entries).reduce((text, [name, bytes]) => `${text}${sha256(bytes)}  ${name}\n`, ""),
  );
  return gzipSync(await tarOf({ ...entries, "end.json": JSON.stringify({ ...JSON.parse(String(end)), digest }) }));
}
