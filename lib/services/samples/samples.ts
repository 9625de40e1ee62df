import { changesBetween, pairTasks } from "@/lib/analysis/samples/changes";
import { type Member, samplesOf, summaryOf, within } from "@/lib/analysis/samples/run-samples";
import { pageOf } from "@/lib/domain/api/paging";
import { parseRef } from "@/lib/domain/release/comparison";
import { type Answers, type RunSamples, resultAt } from "@/lib/domain/samples/marks";
import type {
  ChangedQuestions,
  ChangedQuestionsQuery,
  Measure,
  Questions,
  QuestionsQuery,
  SampleChanges,
  SampleChangesQuery,
  SampleSummary,
  SampleText,
} from "@/lib/domain/samples/samples";
import { measureName } from "@/lib/domain/samples/words";
import { getRun } from "@/lib/services/runs/runs";
import { inWorker } from "@/lib/services/worker/pool";
import { groupBy } from "@/lib/util/collections";
import { Problem } from "@/lib/util/problem";
import { listInWords } from "@/lib/util/text";
import { marksOf, sampleFilesOf, unlessGone } from "./marks";

const NO_TEXT: SampleText = { question: null, target: null, prompt: null, outputs: [], extracted: null, choices: [] };

async function samplesOfRun(id: string): Promise<RunSamples> {
  const run = await getRun(id);
  return samplesOf(run, await marksOf(sampleFilesOf(run)));
}

function samplesOfSides({ base, head }: SampleChangesQuery): Promise<[RunSamples, RunSamples]> {
  return Promise.all([samplesOfRun(parseRef(base).name), samplesOfRun(parseRef(head).name)]);
}

function chosen<T extends Member>(wanted: Measure, tasks: T[]): T[] {
  const own = within(wanted, tasks);
  if (own.length > 0) return own;
  const others = tasks.length > 0 ? `, only of ${listInWords(tasks.map(measureName))}` : "";
  throw new Problem(404, `There are no samples of ${measureName(wanted)}${others}.`);
}

interface Place {
  answers: Answers;
  at: number;
}

/** Reads each file once, and gives what to look a place up with. */
async function textsAt(places: Place[]) {
  const idOf = ({ answers, at }: Place): number => answers.file.ids[at] ?? -1;
  const texts = new Map<Answers, Map<number, SampleText> | null>();
  for (const [answers, own] of groupBy(places, (place) => place.answers)) {
    const wanted = {
      sha256: answers.file.sha256,
      ids: own.map(idOf),
      filter: answers.filterKey,
      metric: answers.metric,
    };
    texts.set(answers, await inWorker("readSampleTexts", wanted).catch(unlessGone));
  }
  return (place: Place) => {
    const { task, marks } = place.answers;
    const { question, target, ...said } = texts.get(place.answers)?.get(idOf(place)) ?? NO_TEXT;
    const answer = { result: resultAt(marks, place.at) ?? "wrong", ...said };
    return { task, docId: idOf(place), question, target, answer };
  };
}

export async function runSamples(id: string): Promise<SampleSummary> {
  return summaryOf(await samplesOfRun(id));
}

export async function runQuestions(id: string, query: QuestionsQuery): Promise<Questions> {
  const places = chosen(query, (await samplesOfRun(id)).answers)
    .flatMap((answers) => answers.file.ids.map((_id, at) => ({ answers, at, result: resultAt(answers.marks, at) })))
    .filter(({ result }) => result && (query.result ? result === query.result : result !== "right"));
  const { items, nextCursor } = pageOf(places, query);
  return { items: items.map(await textsAt(items)), nextCursor, total: places.length };
}

export async function sampleChanges(query: SampleChangesQuery): Promise<SampleChanges> {
  return changesBetween(...(await samplesOfSides(query)));
}

export async function changedQuestions(query: ChangedQuestionsQuery): Promise<ChangedQuestions> {
  const changed = chosen(query, pairTasks(...(await samplesOfSides(query)))).flatMap((task) =>
    task[query.change].map(({ base, head, promptDiffers }) => ({
      base: { answers: task.base, at: base },
      head: { answers: task.head, at: head },
      promptDiffers,
    })),
  );
  const page = pageOf(changed, query);
  const [inBase, inHead] = await Promise.all([
    textsAt(page.items.map(({ base }) => base)),
    textsAt(page.items.map(({ head }) => head)),
  ]);
  const items = page.items.map(({ base, head, promptDiffers }) => {
    const [before, { answer, question, target, ...rest }] = [inBase(base), inHead(head)];
    const asked = { question: question ?? before.question, target: target ?? before.target };
    return { ...rest, ...asked, base: before.answer, head: answer, promptDiffers };
  });
  return { items, nextCursor: page.nextCursor, total: changed.length };
}
