import assert from "node:assert/strict";
import { call, callForJson, postResults } from "./http";
import { inSeconds, printTable, rateOf, timed } from "./measure";
import { NIGHTLY_CASES, seedOrganisation } from "./organisation";
import { fieldsOf, resultOf, SUMMARY_NAME, summaryOf } from "./results";
import { cpuSecondsOf, withBoard, withFolder } from "./server";

const RUNS = 1000;

/** Posted one by one, so that each has an upload and a file of its own, as a team's nights do. */
function postUnlabelled(url: string): Promise<number> {
  const fields = Array.from({ length: RUNS }, (_, at) => {
    const [of, night] = [NIGHTLY_CASES[at % NIGHTLY_CASES.length], Math.floor(at / NIGHTLY_CASES.length)];
    assert.ok(of);
    return fieldsOf({ ...of, model: `${of.model}-misnamed` }, `old-${night}`, Date.UTC(2025, 0, 1 + night));
  });
  return rateOf(fields, (each) =>
    postResults(url, { ...each, "label.batch": "repair" }, { [SUMMARY_NAME]: summaryOf(resultOf(each)) }),
  );
}

export function benchRepair(): Promise<void> {
  return withFolder((data) =>
    withBoard({ data }, async (board) => {
      const api = `${board.url}/api/v1`;
      await seedOrganisation(board.url);
      await postUnlabelled(board.url);
      const { ids } = await callForJson<{ ids: string[] }>(`${api}/run-ids?label.batch=repair`);
      assert.equal(ids.length, RUNS);
      const changes: [name: string, method: string, route: string, body: object][] = [
        ["Set a label", "PATCH", "runs", { fields: { "label.team": "qa" } }],
        ["Move to other cases", "PATCH", "runs", { fields: { variant: "moved", "profile.tp": 8 } }],
        ["Tighten a limit", "PATCH", "runs", { fields: { "max.ttft.p99": 400 } }],
        ["Exclude", "POST", "run-exclusions", { reason: "A bad node" }],
        ["Include", "POST", "run-exclusions", { reason: null }],
        ["Delete", "POST", "run-deletions", {}],
      ];
      const rows: string[][] = [];
      for (const [name, method, route, body] of changes) {
        const before = cpuSecondsOf(board);
        const content = JSON.stringify({ ids, ...body });
        const answered = await timed(() => call(`${api}/${route}`, { method, type: "application/json", content }));
        const summarised = await timed(() => call(`${api}/overview`));
        const after = cpuSecondsOf(board);
        const cpuSeconds = before === null || after === null ? null : after - before;
        rows.push([name, ...[answered.seconds, summarised.seconds, cpuSeconds].map(inSeconds)]);
      }
      printTable(["Change to 1,000 runs", "Answered in", "Next page", "Processor time of both"], rows);
    }),
  );
}
