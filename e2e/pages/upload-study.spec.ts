import fs from "node:fs";
import type { Page } from "@playwright/test";
import { pick } from "es-toolkit";
import { benchResult, VLLM_CRASH, vllmLog } from "../support/bench-results";
import { folderWith, stressboard } from "../support/command";
import { signInThrough } from "../support/pages";
import { IN_ONE_TAB } from "../support/tab";
import { test as base, expect } from "../support/test";

const test = base.extend(IN_ONE_TAB);

async function drop(page: Page, url: string, files: Record<string, string>): Promise<string> {
  const inside = Object.entries(files).map(([name, content]) => [`results/${name}`, content]);
  const folder = `${folderWith(Object.fromEntries(inside))}/results`;
  await page.goto(`${url}/upload`);
  await signInThrough(page.getByRole("main"));
  await page.getByLabel("Choose a folder").setInputFiles(folder);
  return folder;
}

async function downloadInto(page: Page, folder: string): Promise<void> {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download run.json" }).click();
  fs.copyFileSync(await (await download).path(), `${folder}/run.json`);
}

const FIELDS = ["model", "hardware", "gpus", "variant", "concurrency", "study", "labels", "metrics", "verdict"];
const told = (runs) =>
  runs
    .map((run) =>
      JSON.stringify(pick(run, FIELDS), (_, value) =>
        value?.constructor === Object ? Object.entries(value).sort() : value,
      ),
    )
    .sort();
const stored = async (api, query: string) =>
  Promise.all((await api.get(`/runs?${query}`)).items.map(({ id }) => api.get(`/runs/${id}`)));

test("parts of a path are named by clicking, a wrong file is removed, and a study leads to its page", async ({
  page,
  api,
  board,
}) => {
  const files = Object.fromEntries(
    [2, 4].flatMap((gpus) =>
      ["kv", "round_robin"].flatMap((router) =>
        [8, 32].map((load) => [
          `N${gpus}/${router}/c${load}.json`,
          benchResult("clicked", load, gpus * 100 + load + router.length),
        ]),
      ),
    ),
  );
  const folder = await drop(page, board.url, { ...files, "old.log": vllmLog("'seed': 1", VLLM_CRASH) });
  const table = page.getByRole("table", { name: "Runs found" });
  await expect(table.getByText("Fail", { exact: true })).toHaveCount(8);
  await page.getByRole("button", { name: "Remove results/old.log" }).click();
  await expect(table.getByText("Pass", { exact: true })).toHaveCount(8);
  await expect(page.getByText(/taken as repeats of one case/)).toBeVisible();

  await page.getByRole("button", { name: "N2 and N4: name this part" }).click();
  await page.getByRole("button", { name: "GPUs", exact: true }).click();
  await page.getByRole("button", { name: "kv and round_robin: name this part" }).click();
  await page.getByLabel("Your own name").fill("router");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Path pattern")).toHaveValue("results/N{gpus}/{label.router}/**");
  await expect(table.getByRole("columnheader")).toContainText(["Verdict", "GPUs", "router", "Concurrency"]);

  await page.getByLabel("Study", { exact: true }).fill("router study");
  await downloadInto(page, folder);
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page).toHaveURL(/\/studies\/router%20study/);
  const runs = await stored(api, "study=router study");
  expect(runs.map(({ gpus, labels }) => `${gpus} ${labels.router}`).sort()).toEqual(
    ["2 kv", "2 round_robin", "4 kv", "4 round_robin"].flatMap((each) => [each, each]),
  );

  fs.rmSync(`${folder}/old.log`);
  const dry = (...flags: string[]) => stressboard(board.url, ["push", folder, "--dry-run", "--no-detect", ...flags]);
  expect(told(JSON.parse((await dry("--json")).stdout).runs)).toEqual(told(runs));
  const { stdout } = await dry();
  expect(stdout).toMatch(/^All have model=clicked.*\n +gpus +label\.router +concurrency +output_throughput/);
  expect(stdout).toMatch(/\nPASS +4 +round_robin +32 +443\.0 .*N4\/round_robin\/c32\.json\n/);
});

test("a table's columns and units are asked for, and the run.json gives push the same runs", async ({
  page,
  api,
  board,
}) => {
  const folder = await drop(page, board.url, {
    "sweep.csv": "users,mean_ttft,speed,batch\n8,0.25,500,16\n8,0.5,700,32\n",
    "sweep_run2.csv": "users,mean_ttft,speed,batch\n8,0.75,800,64\n",
    "run.json": JSON.stringify({ model: "mapped-here" }),
  });
  await expect(page.getByText("Needs a mapping")).toBeVisible();
  await expect(page.getByLabel("Unit of mean_ttft")).toHaveValue("");
  await page.getByLabel("Read users as").selectOption("concurrency");
  await page.getByLabel("Read speed as").selectOption("output_throughput");
  await expect(page.getByLabel("Unit of speed")).toHaveValue("");
  await page.getByLabel("Unit of speed").selectOption("tokens/s");
  const rows = page.getByRole("table", { name: "Runs found" }).locator("tbody tr");
  await expect(rows).toHaveCount(3);
  await expect(page.getByRole("columnheader", { name: "TTFT" })).toHaveCount(0);
  await page.getByLabel("Unit of mean_ttft").selectOption("s");
  for (const ttft of ["250.0", "500.0", "750.0"])
    await expect(rows.filter({ hasText: new RegExp(`${ttft}sweep`) })).toHaveCount(1);
  await expect(page.getByText("and 1 more with the same columns")).toBeVisible();

  await page.getByLabel("Study", { exact: true }).fill("batches");
  await downloadInto(page, folder);
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page).toHaveURL(/\/studies\/batches/);
  expect(await api.get("/studies/batches")).toMatchObject({
    x: "label.batch",
    workloads: [{ curves: [{ points: { length: 3 } }] }],
  });
  const runs = await stored(api, "model=mapped-here");
  expect(await api.write("POST", "/reparse", { runId: runs[0].id })).toMatchObject({ runs: 3, changed: 0 });
  const pushed = await stressboard(board.url, ["push", folder, "--dry-run", "--no-detect", "--json"]);
  expect(told(JSON.parse(pushed.stdout).runs)).toEqual(told(runs));
});
