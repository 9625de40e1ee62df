import { answered, evaluation, STAMP } from "@/lib/formats/testing/lm-eval";
import { expect, ownBoard, test } from "../support/test";

// Retention acts on a whole board.
const own = ownBoard();

const FIELDS = { model: "paired", hardware: "B200", accuracyThreshold: 0.5 };
const MEASURE = "task=sums&filter=none&metric=exact_match";
const prompt = (id: number) => ({ prompt: `${"An example. ".repeat(20)}What is ${id} plus 1?` });
const BASE = evaluation({ sums: answered(1000, 0, 800, prompt) });
const HEAD = evaluation({ sums: answered(1000, 24, 804, (id) => ({ ...prompt(id), ...(id < 5 && { output: "" }) })) });

test("two runs' samples are compared, listed and judged in a release, with or without their files", async () => {
  const { api } = own;
  const [base] = await api.runs(BASE, { ...FIELDS, build: "paired-1" });
  await api.write("POST", "/baselines", { name: "paired", build: "paired-1" });
  // The head's samples come late, so that nothing has read them by the time that retention does.
  const { [`samples_sums_${STAMP}.jsonl`]: samples, ...results } = HEAD;
  const [head] = await api.runs(results, { ...FIELDS, build: "paired-2" });
  const sides = `base=run:${base.id}&head=run:${head.id}`;
  const release = () => api.get("/compare?base=baseline:paired&head=build:paired-2");
  expect(await api.get(`/sample-changes?${sides}`)).toMatchObject({
    tasks: [],
    summary: expect.stringContaining("The head has no samples"),
  });
  expect((await release()).verdict).toBe("pass");
  await api.post({ [`samples_sums_${STAMP}.jsonl`]: samples }, {}, `/runs/${head.id}/artifacts`);
  expect(await api.write("POST", "/prune", { days: 1e-9, minBytes: 100_000 })).toMatchObject({ dropped: 1 });

  const test = { compared: 1000, lost: 24, gained: 4, p: 24_158 / 2 ** 27 };
  expect((await api.get(`/sample-changes?${sides}`)).tasks).toMatchObject([
    { task: "sums", filter: "none", metric: "exact_match", ...test, lostAs: { empty: 5, wrong: 19 } },
  ]);
  expect(await release()).toMatchObject({
    verdict: "fail",
    cases: [
      {
        status: "regressed",
        metrics: [{ metric: "score", paired: { ...test, baseRunId: base.id, headRunId: head.id } }],
      },
    ],
  });
  expect(await api.get(`/sample-changes/questions?${sides}&${MEASURE}&limit=2&cursor=4`)).toMatchObject({
    total: 24,
    nextCursor: "6",
    items: [
      {
        docId: 4,
        question: "What is 4 plus 1?",
        base: { result: "right", outputs: ["It is 5."] },
        head: { result: "empty", outputs: [] },
      },
      { docId: 5, head: { result: "wrong" } },
    ],
  });
  const [{ results: counts }] = (await api.get(`/runs/${head.id}/samples`)).tasks;
  for (const [result, total] of Object.entries(counts))
    expect(await api.get(`/runs/${head.id}/samples/questions?${MEASURE}&result=${result}`)).toMatchObject({ total });

  const waiver = {
    caseId: head.caseId,
    reason: "Known",
    owner: "qa",
    bug: "https://bugs.example/1",
    expiresAt: new Date(Date.now() + 1e9).toISOString(),
  };
  expect(await api.write("POST", "/waivers", waiver)).toMatchObject({ covers: ["regressed"] });

  for (const [route, status, detail] of [
    [`/sample-changes?base=build:paired-1&head=run:${head.id}`, 422, "base must be run:ID"],
    [`/sample-changes?base=run:gone&head=run:${head.id}`, 404, "no run gone"],
    [`/sample-changes/questions?${sides}&task=mmlu&filter=none&metric=acc`, 404, "only of sums/none/exact_match"],
  ] as const)
    expect(await api.send("GET", route)).toMatchObject({ status, body: { detail: expect.stringContaining(detail) } });
});
