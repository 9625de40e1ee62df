import { gateOf } from "../support/api";
import { folderWith, stressboard } from "../support/command";
import { nightlies, steady } from "../support/histories";
import { expect, test } from "../support/test";

const metrics = { "ttft.p99": 2500, "output_tokens.mean": 1024, output_throughput: 900, tokens_per_joule: 1.25 };
const resultOf = (model: string) => ({ "run.json": JSON.stringify({ model, hardware: "B200", metrics }) });

test("a form and a query string set limits, and the form's outranks on its own metric", async ({ api }) => {
  const form = { "max.ttft.p99": 2000, "min.output_tokens.mean": "1000.000001", "min.tokens_per_joule": "1.12345678" };
  const { body } = await api.post(resultOf("limited"), form, "/runs?max.ttft.p99=3000&min.output_throughput=900");
  expect(body.warnings).toEqual([]);
  expect(await api.get(`/runs/${body.runs[0].id}`)).toMatchObject({
    verdict: "fail",
    max: { "ttft.p99": 2000 },
    min: { output_throughput: 900, "output_tokens.mean": 1000.000001, tokens_per_joule: 1.12345678 },
  });
  expect(gateOf(body.runs[0], "limits")).toMatchObject({ status: "fail", value: 2500, limit: 2000 });
});

test("a limit that is no number is refused, and a misnamed one is put right", async ({ api }) => {
  expect(await api.post(resultOf("refused"), { "max.ttft.p99": "2s" })).toMatchObject({
    status: 422,
    body: { detail: 'max.ttft.p99 must be a number, but is "2s".' },
  });
  expect((await api.post(resultOf("misnamed"), { maxTtft: 2000 })).body).toMatchObject({
    runs: [{ verdict: "unjudged" }],
    warnings: ['Unknown field "maxTtft" was ignored. Did you mean max.ttft.p99? It is in ms.'],
  });
});

test("push takes limits as flags, in either spelling", async ({ board }) => {
  const folder = folderWith(resultOf("pushed-limits"));
  const push = (...flags: string[]) => stressboard(board.url, ["push", "--no-detect", ...flags, folder]);
  const passed = await push(
    "--json",
    "--max",
    "ttft.p99=2500",
    "--min.output_throughput",
    "900",
    "--min=tokens_per_joule=1",
  );
  expect(passed.status).toBe(0);
  expect(JSON.parse(passed.stdout).runs[0].min).toEqual({ output_throughput: 900, tokens_per_joule: 1 });
  expect(await push("--max.ttft.p99=2000")).toMatchObject({ status: 1, stdout: expect.stringContaining("2,500 ms") });
  expect((await push("--dry-run", "--max", "e2e.p99=1")).status).toBe(2);
  expect(await push("--max", "ttft.p99=soon")).toMatchObject({
    status: 3,
    output: expect.stringContaining("max.ttft.p99 must be a number"),
  });
});

test("charts are given the limit that each run had, and the run that broke it", async ({ api }) => {
  const limit = { side: "min", metric: "output_throughput", limit: 3900 };
  const runs = await api.history(
    nightlies("charted-limits", [...steady(2), 3800], (night) =>
      night > 0 ? { min: { output_throughput: 3900 } } : {},
    ),
  );
  const { points } = await api.get(`/cases/${runs[0].caseId}/history`);
  expect(points.map(({ limits }) => limits)).toEqual([[], [limit], [limit]]);
  const [setup] = (await api.get("/performance?model=charted-limits")).setups;
  expect(setup.overTime.map(({ limits }) => limits)).toEqual([[], [limit], [limit]]);
  expect(setup.curve).toMatchObject([{ id: runs[2].id, verdict: "fail" }]);
});
