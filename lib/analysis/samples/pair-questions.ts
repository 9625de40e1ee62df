import type { SampleMarks } from "@/lib/domain/samples/marks";
import { groupBy } from "@/lib/util/collections";

/** Places in the two files' lists. */
export interface QuestionPair {
  base: number;
  head: number;
  promptDiffers: boolean;
  documentDiffers: boolean;
}

export interface Pairing {
  /** In the base's order. */
  pairs: QuestionPair[];
  /** Numbers that stand for another question in each file. */
  documentsDiffer: number;
}

const differ = (a?: string, b?: string): boolean => Boolean(a && b && a !== b);

/**
 * A number alone does not name a question: a dataset is revised or shuffled, and lm-eval misnumbers a `--samples` list
 * that is not in order. So the documents must agree too, and a document is found under another number if need be.
 */
export function pairQuestions(base: SampleMarks, head: SampleMarks): Pairing {
  const pairOf = (from: number, to: number): QuestionPair => ({
    base: from,
    head: to,
    promptDiffers: differ(base.prompts[from], head.prompts[to]),
    documentDiffers: differ(base.documents[from], head.documents[to]),
  });
  const unpaired = new Map(head.ids.map((id, at) => [id, at]));
  const [pairs, left]: [QuestionPair[], number[]] = [[], []];
  for (const [from, id] of base.ids.entries()) {
    const to = unpaired.get(id);
    const pair = to === undefined ? null : pairOf(from, to);
    // A new release of a task may add a field to its documents, and still ask the same.
    const asksTheSame = to !== undefined && Boolean(base.prompts[from]) && base.prompts[from] === head.prompts[to];
    if (pair && (!pair.documentDiffers || asksTheSame) && unpaired.delete(id)) pairs.push(pair);
    else left.push(from);
  }
  const byDocument = groupBy(unpaired.values(), (at) => head.documents[at]);
  const lone = left.filter((from) => {
    const to = base.documents[from] ? byDocument.get(base.documents[from])?.shift() : undefined;
    if (to !== undefined) pairs.push(pairOf(from, to));
    return to === undefined;
  });
  const loneIds = new Set([...byDocument.values()].flat().map((at) => head.ids[at]));
  return {
    pairs: pairs.sort((a, b) => a.base - b.base),
    documentsDiffer: lone.filter((from) => loneIds.has(base.ids[from])).length,
  };
}
