/** A sample's question, prompt and output, for a person to read. */
import { maxBy } from "es-toolkit";
import type { FilterKey } from "@/lib/domain/samples/marks";
import type { SampleText } from "@/lib/domain/samples/samples";
import type { Source } from "@/lib/formats/format";
import { asNumber, listAt, parseLine, textAt } from "@/lib/formats/text/json";
import { plural } from "@/lib/util/display";
import { extractedOf, forEachSample, outputsOf, requestsOf, type Sample, textOf } from "./samples";

const QUESTION_KEYS = ["question", "Question", "problem", "query", "sentence", "goal", "input", "prompt", "text"];
const LONGEST = 20_000;

/** An answer is at the end of an output, as a question is of a prompt, so it is the middle that goes. */
function shortened(text: string, most = LONGEST): string {
  if (text.length <= most + 100) return text;
  const gap = `\n[… ${plural(text.length - most, "character")} left out …]\n`;
  return (text.slice(0, most / 2) + gap + text.slice(-most / 2)).toWellFormed();
}

function promptOf(sent: unknown): string {
  const text = textOf(sent);
  const messages = /^\[\s*\{\s*"role"/.test(text) ? parseLine(text) : undefined;
  if (!Array.isArray(messages)) return text;
  return messages.map((message) => `${textAt(message, "role")}: ${textOf(message?.content)}`).join("\n\n");
}

/** What a metric divides a choice's log-likelihood by. A choice is sent after a space, which does not count. */
const LENGTH_FOR = new Map([
  ["acc_norm", (choice: string): number => [...choice.replace(/^ /, "")].length],
  ["acc_bytes", (choice: string): number => Buffer.byteLength(choice.replace(/^ /, ""))],
]);

function choicesOf(sample: Sample, metric: string): Pick<SampleText, "choices" | "extracted" | "target"> {
  const requests = requestsOf(sample).map(([context, choice]) => ({ context: textOf(context), sent: textOf(choice) }));
  // Winogrande varies the context and keeps the continuation. Mutual information asks again with no context.
  const variesContext = requests.length > 1 && requests.every(({ sent }) => sent === requests[0]?.sent);
  const scored = requests
    .filter(({ context }) => variesContext || context === requests[0]?.context)
    .map(({ context, sent }, at) => {
      const likelihoodAt = (place: number) => asNumber(listAt(sample.line, `resps.${place}.0`)[0]) ?? null;
      const logLikelihood = likelihoodAt(at);
      const prior = metric === "acc_mutual_info" ? (likelihoodAt(at + requests.length / 2) ?? 0) : 0;
      const rank = ((logLikelihood ?? Number.NEGATIVE_INFINITY) - prior) / (LENGTH_FOR.get(metric)?.(sent) || 1);
      const text = variesContext ? (context.split("\n\n").at(-1) ?? "") + sent : sent;
      return { text: shortened(text.trim(), 1000), logLikelihood, rank };
    });
  const chosen = scored.length > 1 ? maxBy(scored, ({ rank }) => rank) : undefined;
  const given = textOf(sample.line.target).trim();
  // A target is a choice's number or its text, and "3" could be either. A wrong choice cannot be the one that it means.
  const meanings = [/^\d+$/.test(given) ? scored[Number(given)] : undefined, scored.find(({ text }) => text === given)];
  const meant = Number(sample.line[metric]) === 1 ? chosen : meanings.find((each) => each && each !== chosen);
  return {
    choices: scored.map((each) => ({ text: each.text, logLikelihood: each.logLikelihood, chosen: each === chosen })),
    extracted: chosen?.text ?? null,
    target: meant?.text ?? ((!variesContext && shortened(given)) || null),
  };
}

function textIn(sample: Sample, metric: string): SampleText {
  const [prompt, outputs] = [promptOf(requestsOf(sample)[0]?.[0]), outputsOf(sample)];
  // Examples come before the question, with a blank line after each.
  const question = textAt(sample.line.doc, ...QUESTION_KEYS) ?? prompt.trim().split("\n\n").at(-1);
  const asked = { question: question ? shortened(question) : null, prompt: shortened(prompt) || null };
  if (!outputs) return { ...asked, outputs: [], ...choicesOf(sample, metric) };
  const extracted = extractedOf(sample);
  return {
    ...asked,
    outputs: outputs.map((output) => shortened(output)),
    extracted: extracted === null || extracted === outputs[0] ? null : shortened(extracted, 1000),
    choices: [],
    target: shortened(textOf(sample.line.target)) || null,
  };
}

export interface WantedTexts {
  ids: number[];
  filter: FilterKey;
  metric: string;
}

/** By document. */
export async function readTexts(
  source: Source,
  { ids, filter, metric }: WantedTexts,
): Promise<Map<number, SampleText>> {
  const texts = new Map<number, SampleText>();
  const keep = (sample: Sample): unknown => sample.filter === filter && texts.set(sample.id, textIn(sample, metric));
  await forEachSample(source, keep, new Set(ids));
  return texts;
}
