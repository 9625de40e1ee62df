import { expect, test } from "vitest";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { fieldsToSave, runJsonFor } from "./run-json";

const chosen = (path: string, text = "") => ({ path, file: new File([text], "file") });

test("what the dropped folder's name gave the runs is written out, since push does not send that name", () => {
  const files = [chosen("ray_tp4/N8/a.json"), chosen("ray_tp4/N16/a.json")];
  const runs = [8, 16].map((gpus) => ({ gpus, topology: "tp4", variant: "ray" }) as JudgedRun);
  expect(fieldsToSave(files, { study: "s", pathPattern: "{variant}_tp4/N{gpus}/**" }, runs)).toEqual({
    topology: "tp4",
    variant: "ray",
    study: "s",
    pathPattern: "N{gpus}/**",
  });
  expect(fieldsToSave([...files, chosen("b.json")], { pathPattern: "*/N{gpus}/**" }, runs)).toEqual({
    pathPattern: "*/N{gpus}/**",
  });
});

test("a mapping joins the folder's own run.json, before the mappings that it has", async () => {
  const own = { maxErrorRate: 0.01, tables: [{ file: "*.csv", columns: [] }] };
  const columns = [{ header: "users", as: "concurrency" }];
  const files = [chosen("r/b200/t.csv"), chosen("r/run.json", JSON.stringify(own))];
  const { path, file } = await runJsonFor(files, new Map([["r/b200/t.csv", columns]]));
  expect([path, JSON.parse(await file.text())]).toEqual([
    "r/run.json",
    { ...own, tables: [{ file: "b200/t.csv", columns }, ...own.tables] },
  ]);
  await expect(runJsonFor([chosen("run.json", "{")], new Map())).rejects.toThrow("not a JSON object");
});
