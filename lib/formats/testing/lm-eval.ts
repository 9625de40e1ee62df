/** Writes lm-eval's files for answers that a test chooses. */
import { sha256 } from "@/lib/util/ids";

export const STAMP = "2026-05-13T21-26-17.123456";

export interface Asked {
  id: number;
  right: boolean;
  output?: string;
  extracted?: string;
  question?: string;
  prompt?: string;
  filter?: string;
  more?: object;
}

export function sampleLine({ id, right, filter = "none", ...given }: Asked): string {
  const { question = `What is ${id} plus 1?`, output = `It is ${id + Number(right)}.`, more } = given;
  const prompt = given.prompt ?? `Question: ${question}\nAnswer:`;
  return JSON.stringify({
    doc_id: id,
    doc: { question },
    target: String(id + 1),
    arguments: { gen_args_0: { arg_0: prompt, arg_1: { until: ["Question:"], max_gen_toks: 32 } } },
    resps: [[output]],
    filtered_resps: [given.extracted ?? String(id + Number(right))],
    filter,
    metrics: ["exact_match"],
    doc_hash: sha256(question),
    prompt_hash: sha256(prompt),
    exact_match: Number(right),
    ...more,
  });
}

/** `count` questions, of which those from `from` up to `to` are answered rightly. */
export function answered(
  count: number,
  from: number,
  to: number,
  more: (id: number) => Partial<Asked> = () => ({}),
): Asked[] {
  return Array.from({ length: count }, (_, id) => ({ id, right: id >= from && id < to, ...more(id) }));
}

/** A results file and each task's samples. With a `group`, the tasks are its members. */
export function evaluation(
  tasks: Record<string, Asked[]>,
  { stamp = STAMP, group, folder = "" }: { stamp?: string; group?: string; folder?: string } = {},
): Record<string, string> {
  const scored = Object.entries({ ...(group && { [group]: Object.values(tasks).flat() }), ...tasks });
  const results = scored.map(([task, own]) => {
    const value = own.filter(({ right }) => right).length / own.length;
    const stderr = Math.sqrt((value * (1 - value)) / (own.length - 1));
    return [task, { "exact_match,none": value, "exact_match_stderr,none": stderr }];
  });
  const file = {
    results: Object.fromEntries(results),
    group_subtasks: group ? { [group]: Object.keys(tasks) } : {},
    "n-samples": Object.fromEntries(
      scored.map(([task, { length }]) => [task, { original: length, effective: length }]),
    ),
  };
  const samples = Object.entries(tasks).map(([task, own]) => [
    `${folder}samples_${task}_${stamp}.jsonl`,
    `${own.map(sampleLine).join("\n")}\n`,
  ]);
  return { [`${folder}results_${stamp}.json`]: JSON.stringify(file), ...Object.fromEntries(samples) };
}
