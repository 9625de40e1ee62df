import type { SettingsMap } from "@/lib/domain/runs/fields";
import { type FilterKey, MARKS, MARKS_VERSION, type SampleMarks, UNMARKED } from "@/lib/domain/samples/marks";
import type { Source } from "@/lib/formats/format";
import { asNumber, asText, numberAt } from "@/lib/formats/text/json";
import { isPresent, known } from "@/lib/util/collections";
import { sha256 } from "@/lib/util/ids";
import { canonicalJson, clip, isRecord } from "@/lib/util/text";
import { DEFAULT_TOKEN_LIMIT, type Ending, endingOf, isCutOff } from "./cut-off";
import { extractedOf, forEachSample, outputsOf, requestsOf, type Sample, textOf } from "./samples";

const NOT_METRICS = /^(?:doc_id|doc|target|arguments|resps|filtered_resps|filter|metrics|\w+_hash)$/;
/** What lm-eval's filters give when they find no answer. */
const NO_MATCH = /^(?:\[invalid\w*\])?$/;
const MOST_MEASURES = 500;

interface Question {
  document: string;
  prompt: string;
  isEmpty: boolean;
  ending: Ending | null;
  tokenLimit: number | undefined;
}

interface Measure {
  filter: FilterKey;
  metric: string;
  /** By document. Null once a value is neither right nor wrong. */
  marks: Map<number, string> | null;
}

const short = (hash: string): string => hash.slice(0, 10);

function questionOf(sample: Sample): Question {
  const { doc, doc_hash: documentHash, prompt_hash: promptHash, target } = sample.line;
  const requests = requestsOf(sample);
  const [prompt, given] = [textOf(requests[0]?.[0]), requests[0]?.[1]];
  const choices = requests.map(([, choice]) => (typeof choice === "string" ? choice : ""));
  const stated = asText(promptHash) ?? (prompt && sha256(prompt));
  const outputs = outputsOf(sample);
  return {
    document: doc === undefined && !documentHash ? "" : short(sha256(asText(documentHash) ?? canonicalJson(doc ?? ""))),
    prompt: stated && short(sha256([stated, prompt, textOf(target), ...choices].join("\0"))),
    isEmpty: outputs?.every((output) => output.trim() === "") ?? false,
    ending: outputs && endingOf(outputs[0] ?? ""),
    tokenLimit: numberAt(given, "max_gen_toks", "max_tokens", "max_new_tokens", "max_completion_tokens"),
  };
}

function settingsOf(sample: Sample): SettingsMap {
  const given = requestsOf(sample)[0]?.[1];
  const entries = Object.entries(isRecord(given) ? given : {}).slice(0, 50);
  return Object.fromEntries(entries.map(([key, value]) => [clip(key, 200), clip(canonicalJson(value), 200)]));
}

function metricsOf({ line }: Sample): string[] {
  const { metrics } = line;
  return Array.isArray(metrics) ? metrics.map(String) : Object.keys(line).filter((key) => !NOT_METRICS.test(key));
}

function markOf(value: unknown, sample: Sample): string | null {
  const number = typeof value === "boolean" ? Number(value) : asNumber(value);
  if (number !== 0) return number === 1 ? MARKS.right : null;
  const extracted = outputsOf(sample) && extractedOf(sample);
  return extracted !== null && NO_MATCH.test(extracted.trim()) ? MARKS.notExtracted : MARKS.wrong;
}

/** Where a file has a question twice, as one that was appended to does, the last stands. */
export async function readMarks(source: Source): Promise<SampleMarks> {
  const [questions, measures] = [new Map<number, Question>(), new Map<string, Measure>()];
  let [settings, firstFilter]: [SettingsMap?, FilterKey?] = [];
  let longest = DEFAULT_TOKEN_LIMIT;
  let excess: string | undefined;
  const damage = await forEachSample(source, (sample) => {
    const { id, filter, line } = sample;
    settings ??= settingsOf(sample);
    firstFilter ??= filter;
    if (filter === firstFilter || !questions.has(id)) questions.set(id, questionOf(sample));
    longest = Math.max(longest, questions.get(id)?.ending?.pieces ?? 0);
    for (const metric of metricsOf(sample).filter((name) => Object.hasOwn(line, name) && isPresent(line[name]))) {
      const key = JSON.stringify([filter, metric]);
      const measure = measures.get(key) ?? { filter, metric: clip(metric, 200), marks: new Map() };
      if (measures.has(key) || measures.size < MOST_MEASURES) measures.set(key, measure);
      else excess = `it has more than ${MOST_MEASURES} filters and metrics`;
      const mark = markOf(line[metric], sample);
      if (mark) measure.marks?.set(id, mark);
      else measure.marks = null;
    }
  });
  const inOrder = [...questions].sort(([a], [b]) => a - b);
  function withFlaw({ isEmpty, ending, tokenLimit = longest }: Question, mark = UNMARKED): string {
    if (mark === UNMARKED || mark === MARKS.right) return mark;
    return isEmpty ? MARKS.empty : ending && isCutOff(ending, tokenLimit) ? MARKS.cutOff : mark;
  }
  return {
    version: MARKS_VERSION,
    ids: inOrder.map(([id]) => id),
    documents: inOrder.map(([, { document }]) => document),
    prompts: inOrder.map(([, { prompt }]) => prompt),
    measures: [...measures.values()].map(({ marks, ...measure }) => ({
      ...measure,
      marks: marks && inOrder.map(([id, question]) => withFlaw(question, marks.get(id))).join(""),
    })),
    settings: settings ?? {},
    ...known({ damage: damage ?? excess }),
  };
}
