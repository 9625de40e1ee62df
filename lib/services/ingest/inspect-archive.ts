/** An Inspect `.eval` log is a zip with a file for each sample, and one data set can have more than an upload may. */
import { type Entry, type EntryCheck, zipEntries } from "./archives";

export const isInspectArchive = (path: string): boolean => /\.eval$/i.test(path);

const isSample = (name: string): boolean => /^samples\/.+\.json$/.test(name);

async function* joined(entries: AsyncIterable<Entry>): AsyncGenerator<Buffer> {
  for await (const { content } of entries) {
    if (content) yield* content;
    yield Buffer.from("\n");
  }
}

/** Its files, with the samples as one. The journal only repeats them, and the header once there is one. */
export async function* inspectEntries(file: string, check: EntryCheck): AsyncGenerator<Entry> {
  // An edit appends a file again, and Inspect reads the last of a name.
  const last = new Map<string, number>();
  const noted = (name: string, index: number): boolean => !last.set(name, index);
  await zipEntries(file, check, noted).next();
  const current = (wanted: (name: string) => boolean): AsyncGenerator<Entry> =>
    zipEntries(file, undefined, (name, index) => last.get(name) === index && wanted(name));
  const isRepeat = (name: string): boolean =>
    name.startsWith("_journal/summaries/") || (name === "_journal/start.json" && last.has("header.json"));
  yield* current((name) => !isSample(name) && !isRepeat(name));
  if ([...last.keys()].some(isSample)) yield { name: "samples.jsonl", content: joined(current(isSample)) };
}
