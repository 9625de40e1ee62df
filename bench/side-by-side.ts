import assert from "node:assert/strict";
import type { List } from "@/lib/domain/api/queries";
import type { History } from "@/lib/domain/regressions/trends";
import type { Run } from "@/lib/domain/runs/run";
import { DAY_MS, formatCount } from "@/lib/util/display";
import { callForJson, postResults } from "./http";
import { asRatio, inMs, printTable, rateOf, repeated, withSpread } from "./measure";
import { logRun, MLFLOW_VERSION, searchRuns, withMlflow } from "./mlflow";
import { casesOf, fieldsOf, METRICS_EACH, type Result, resultOf, SUMMARY_NAME, summaryOf } from "./results";
import { withBoard, withFolder } from "./server";

const RUNS = 2000;
const PAGE = 50;
const HISTORY = 167;
const READS = 20;
const ROUNDS = 3;
const CASES = casesOf(["model-a", "model-b"], [8, 64]);
const FOLLOWED = { model: "model-a", hardware: "B200", concurrency: 8 };

interface Work {
  result: Result;
  summary: string;
}

type Measured = Record<"rate" | "page" | "history", number>;

interface Subject {
  post(work: Work): Promise<unknown>;
  /** Each resolves to how many runs came. */
  page(): Promise<number>;
  history(): Promise<number>;
}

function workOf(): Work[] {
  const began = Date.UTC(2026, 0, 1);
  const nights = Array.from({ length: HISTORY }, (_, night) =>
    CASES.map((each) => resultOf(fieldsOf(each, `nightly-${night}`, began + night * DAY_MS))),
  );
  return nights
    .flat()
    .slice(0, RUNS)
    .map((result) => ({ result, summary: summaryOf(result) }));
}

async function measure(subject: Subject): Promise<Measured> {
  const rate = await rateOf(workOf(), subject.post);
  const page = await repeated(READS, async () => assert.equal(await subject.page(), PAGE));
  const history = await repeated(READS, async () => assert.equal(await subject.history(), HISTORY));
  return { rate, page: page.median, history: history.median };
}

function stressboardAt(url: string): Subject {
  const runs = (filter: string): Promise<List<Run>> => callForJson(`${url}/api/v1/runs?${filter}`);
  let caseId: string | undefined;
  return {
    post: ({ result, summary }) => postResults(url, result.fields, { [SUMMARY_NAME]: summary }),
    async page() {
      const { items } = await runs(`model=${FOLLOWED.model}&hardware=${FOLLOWED.hardware}&limit=${PAGE}`);
      assert.ok(Object.keys(items[0]?.metrics ?? {}).length >= METRICS_EACH);
      caseId = items.find(({ concurrency }) => concurrency === FOLLOWED.concurrency)?.caseId;
      return items.length;
    },
    history: async () => (await callForJson<History>(`${url}/api/v1/cases/${caseId}/history`)).points.length,
  };
}

function mlflowAt(url: string): Subject {
  return {
    post: ({ result, summary }) => logRun(url, result, summary),
    page: () => searchRuns(url, { model: FOLLOWED.model, hardware: FOLLOWED.hardware }, PAGE),
    history: () => searchRuns(url, FOLLOWED, 1000),
  };
}

export const measureStressboard = (): Promise<Measured> =>
  withFolder((data) => withBoard({ data }, ({ url }) => measure(stressboardAt(url))));

export async function benchSideBySide(): Promise<void> {
  const rounds: { theirs: Measured; ours: Measured }[] = [];
  while (rounds.length < ROUNDS) {
    const theirs = await withFolder((folder) => withMlflow(folder, (url) => measure(mlflowAt(url))));
    rounds.push({ theirs, ours: await measureStressboard() });
  }
  const cells = (name: keyof Measured, format: (value: number) => string): string[] => [
    withSpread(
      rounds.map(({ theirs }) => theirs[name]),
      format,
    ),
    withSpread(
      rounds.map(({ ours }) => ours[name]),
      format,
    ),
    withSpread(
      rounds.map(({ theirs, ours }) => (theirs[name] / ours[name]) ** (name === "rate" ? -1 : 1)),
      asRatio,
    ),
  ];
  printTable(
    ["Work", `MLflow ${MLFLOW_VERSION}`, "Stressboard", "Ratio"],
    [
      [`Ingest of ${formatCount(RUNS)} runs, a second`, ...cells("rate", formatCount)],
      [`A filtered page of ${PAGE} runs`, ...cells("page", inMs)],
      [`One case's history of ${HISTORY}`, ...cells("history", inMs)],
    ],
  );
}
