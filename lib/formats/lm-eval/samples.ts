/** lm-eval's `--log_samples`: a line for each document and filter, or before 0.4.3 one list of them. */
import { type FilterKey, SAMPLES_FORMAT } from "@/lib/domain/samples/marks";
import { DamagedFile, type DocumentFormat, type Source } from "@/lib/formats/format";
import { asNumber, asText, hasKeys, parseLine } from "@/lib/formats/text/json";
import { readLargeJson } from "@/lib/formats/text/large-json";
import { forEachLine } from "@/lib/formats/text/source";
import { plural } from "@/lib/util/display";
import { clip, isRecord } from "@/lib/util/text";

export interface Sample {
  id: number;
  filter: FilterKey;
  line: Record<string, unknown>;
}

const isList = ({ head }: Source): boolean => /^\s*\[/.test(head);

function damageOf([first, ...others]: number[]): string | undefined {
  if (first === undefined) return undefined;
  return `its JSON is cut short or not valid at line ${first}${others.length > 0 ? ` and ${plural(others.length, "more line")}` : ""}`;
}

/** Holds one sample at a time, and resolves to what could not be read. `only` has the documents that are wanted. */
export async function forEachSample(
  source: Source,
  visit: (sample: Sample) => void,
  only?: Set<number>,
): Promise<string | undefined> {
  const turns = new Map<number, number>();
  function take(line: unknown): boolean {
    const id = isRecord(line) ? asNumber(line.doc_id) : undefined;
    if (!isRecord(line) || id === undefined) return false;
    const [filter, turn] = [asText(line.filter), turns.get(id) ?? 0];
    turns.set(id, turn + 1);
    if (!only || only.has(id)) visit({ id, filter: filter ? clip(filter, 200) : turn, line });
    return true;
  }
  if (isList(source))
    return readLargeJson(source, /^$/, take).then(
      () => undefined,
      (error: unknown) => {
        if (error instanceof DamagedFile) return error.message;
        throw error;
      },
    );
  const unread: number[] = [];
  await forEachLine(source, (text, number) => {
    const id = only && /^\{\s*"doc_id"\s*:\s*(\d+)/.exec(text)?.[1];
    if ((!id || only.has(Number(id))) && !take(parseLine(text))) unread.push(number);
  });
  return damageOf(unread);
}

/** What each request sent, as `[prompt, continuation or settings]`. The first releases wrote lists, not objects. */
export function requestsOf({ line }: Sample): unknown[][] {
  const valuesOf = (value: unknown): unknown[] =>
    typeof value === "object" && value !== null ? Object.values(value) : [];
  return valuesOf(line.arguments).map(valuesOf);
}

/** With a chat template, a prompt is a list that holds the messages as JSON. */
export function textOf(value: unknown): string {
  const only: unknown = Array.isArray(value) && value.length === 1 ? value[0] : value;
  return typeof only === "string" ? only : only === undefined || only === null ? "" : JSON.stringify(only);
}

/** Null for a task that scores given choices, and so generates nothing. */
export function outputsOf({ line: { resps } }: Sample): string[] | null {
  const first: unknown = Array.isArray(resps) ? resps[0] : undefined;
  const repeats: unknown[] = Array.isArray(first) ? first : [first];
  return first === undefined || repeats.some(Array.isArray) ? null : repeats.map(textOf);
}

export function extractedOf({ line: { filtered_resps: filtered } }: Sample): string | null {
  return Array.isArray(filtered) && filtered.length > 0 ? textOf(filtered[0]) : null;
}

export const lmEvalSamples: DocumentFormat = {
  name: SAMPLES_FORMAT,
  detect: ({ head }) => /^\s*(?:\[\s*)?\{\s*"doc_id"\s*:/.test(head) || hasKeys(head, "doc_id", "filtered_resps"),
  // The scores are in the results file, so a cut here is no gap in a verdict's evidence.
  async read(source) {
    const cut: number[] = [];
    if (!isList(source))
      await forEachLine(source, (text, number) => {
        if (!text.trimEnd().endsWith("}")) cut.push(number);
      });
    return cut.length > 0 ? { warnings: [`${damageOf(cut)}, so some of its samples are missing.`] } : {};
  },
};
