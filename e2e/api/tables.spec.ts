import { pick } from "es-toolkit";
import { FATAL_LOG } from "@/lib/formats/testing/samples";
import { folderWith, resultOf, stressboard } from "../support/command";
import { expect, test } from "../support/test";

const OWN = "users,first_token,speed,router\n8,0.25,500,kv\n8,0.5,400,random\n";
const columns = [
  { header: "users", as: "concurrency" },
  { header: "first_token", as: "ttft.p50", unit: "s" },
  { header: "speed", as: "output_throughput", unit: "tokens/s" },
];
const figures = (runs) => runs.map((run) => pick(run, ["concurrency", "variant", "metrics", "verdict"]));

test("a table that is not known is refused with its columns, and a run.json maps it for a post, a push and a reparse", async ({
  api,
  board,
}) => {
  const refused = await api.post({ "sweep.csv": OWN });
  expect([refused.status, refused.body.detail]).toEqual([422, expect.stringMatching(/sweep\.csv is a table.*Map its/)]);
  expect(refused.body.tables[0].columns[1]).toMatchObject({ header: "first_token", examples: ["0.25", "0.5"] });

  const files = {
    "sweep.csv": OWN,
    "run.json": JSON.stringify({ model: "mapped", tables: [{ file: "sweep.csv", columns }] }),
  };
  const runs = await api.runs(files);
  expect(runs.map(({ metrics }) => metrics["ttft.p50"])).toEqual([250, 500]);
  expect(runs[0].caseId).not.toBe(runs[1].caseId);
  expect(await api.write("POST", "/reparse", { runId: runs[0].id })).toMatchObject({ runs: 2, changed: 0, added: 0 });
  const dry = await stressboard(board.url, ["push", folderWith(files), "--dry-run", "--json"]);
  expect(figures(JSON.parse(dry.stdout).runs)).toEqual(figures(runs));
});

test("a summary that comes late is kept, and changes nothing", async ({ api }) => {
  const [run] = await api.runs({ "run.json": JSON.stringify(resultOf("late-summary")) });
  const summary = "concurrency,output_throughput\n8,777\n16,888\n";
  const late = await api.post({ "summary.csv": summary }, {}, `/runs/${run.id}/artifacts`);
  expect(late.status).toBeLessThan(300);
  expect(figures([await api.get(`/runs/${run.id}`)])).toEqual(figures([run]));
});

test("the board's export reads as the runs that it lists, and none is greener", async ({ api }) => {
  const result = (concurrency: number, more = {}) => ({
    "run.json": JSON.stringify(resultOf("read-back", 1234.5, { concurrency, variant: "-x, y", ...more })),
  });
  await api.runs(result(1, { scores: [{ task: "gsm8k", value: 0.75, samples: 200 }], accuracyThreshold: 0.5 }));
  await api.runs({ ...result(2), "server.log": FATAL_LOG });
  await api.runs({ ...result(3), "junit.xml": "" });
  await api.runs(result(4, { requests: null, "label.router": "kv" }));
  const listed = (await api.get("/runs?model=read-back")).items.reverse();
  const exported = await api.get("/runs.csv?model=read-back&order=asc&columns=label.router");
  const { runs } = (await api.post({ "runs.csv": exported }, {}, "/previews")).body;
  expect(runs.map(({ verdict }) => verdict)).toEqual(["pass", "fail", "invalid", "unjudged"]);
  const shared = ["model", "hardware", "gpus", "isl", "variant", "concurrency", "build", "startedAt"];
  expect(runs.map((run) => pick(run, shared))).toEqual(listed.map((run) => pick(run, shared)));
  expect(runs[0]).toMatchObject({ gatedScore: { value: 0.75 }, metrics: { output_throughput: 1234.5 } });
  expect(runs.map(({ labels }) => labels)).toEqual([{}, {}, {}, { router: "kv" }]);
});
