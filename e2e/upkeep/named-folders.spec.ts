/** A history that began under the first release goes on, though more is now read from the same folder. */
import fs from "node:fs";
import { benchResult } from "../support/bench-results";
import { ROOT } from "../support/board";
import { dayOf } from "../support/histories";
import { expect, ownBoard, test } from "../support/test";
import { NIGHTLIES, NIGHTS, postNight } from "./named-folders/nightlies";
import { FIXTURES } from "./versions";

const casesOfRuns = async (api) =>
  Object.fromEntries((await api.get("/runs?limit=500")).items.map(({ id, caseId }) => [id, caseId]));

test.describe("nightlies with telling names", () => {
  const own = ownBoard();
  const caseOf = async (model) => (await own.api.get(`/runs?model=${model}&order=asc`)).items[0].caseId;

  test("each goes on in its case, and its next drop is caught", async () => {
    // What the server learns of the empty board must not outlast the restore.
    await own.api.post({ "result.json": benchResult("named", 8, 1500) }, {}, "/previews");
    await own.api.send("POST", "/restore", fs.readFileSync(`${ROOT}/e2e/upkeep/named-folders/backup.tar.gz`));
    // Another deployment comes first, and must not take the history.
    const [other] = await own.api.runs({ "h200_tp8_fp8/in1000_out1000.json": benchResult("named", 8, 1500) });
    expect(other).toMatchObject({ gpus: 8, hardware: "H200", regressions: [] });
    expect(other.caseId).not.toBe(await caseOf("named"));

    await own.api.write("POST", `/builds/night-${NIGHTS}/planned-tests`, {
      hardware: "NVIDIA H100 PCIe",
      tests: ["test_perf.py::test_form"],
    });
    for (const name of Object.keys(NIGHTLIES)) {
      const [run] = await postNight(own.api, name, NIGHTS, 700);
      expect(run.caseId, name).toBe(await caseOf(name));
      expect(
        run.regressions.map(({ metric }) => metric),
        name,
      ).toContain("output_throughput");
    }
    const { cases } = await own.api.get(`/compare?base=build:night-0&head=build:night-${NIGHTS}`);
    expect(cases.map(({ status }) => status)).toEqual(["regressed", "regressed", "regressed"]);
  });

  test("a crash joins it, and neither an edit nor a reparse moves a run", async () => {
    const crash = { hardware: "NVIDIA H100 PCIe", test: "test_perf.py::test_form", outcome: "failed" };
    expect((await own.api.runs({}, { ...crash, startedAt: dayOf(9) }))[0].caseId).toBe(await caseOf("form"));
    const before = await casesOfRuns(own.api);
    const [first] = (await own.api.get("/runs?model=form&order=asc")).items;
    await own.api.write("PATCH", `/runs/${first.id}`, { commit: "abc" });
    expect(await casesOfRuns(own.api)).toEqual(before);
    await own.api.write("POST", "/reparse", {});
    expect(await casesOfRuns(own.api)).toEqual(before);
  });

  test("a field that is given outright, or another form of the chip, still makes another case", async () => {
    const [files] = NIGHTLIES.named(1000);
    expect((await own.api.runs(files, { gpus: 4 }))[0].caseId).not.toBe(await caseOf("named"));
    const [sameFiles, fields] = NIGHTLIES.form(1000);
    const [nvl] = await own.api.runs(sameFiles, { ...fields, hardware: "H100 NVL" });
    expect(nvl.hardware).toBe("H100 NVL");
  });
});

test.describe("the released fixture", () => {
  const own = ownBoard();
  test("every run is in its case after its files are read again", async () => {
    await own.api.send("POST", "/restore", fs.readFileSync(`${FIXTURES}/schema-004/backup.tar.gz`));
    const before = await casesOfRuns(own.api);
    expect(Object.keys(before).length).toBeGreaterThan(10);
    await own.api.write("POST", "/reparse", {});
    expect(await casesOfRuns(own.api)).toMatchObject(before);
  });
});
