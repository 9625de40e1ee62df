import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ADMIN_TOKEN, ROOT } from "../support/board";
import { folderWith, OUTSIDE_CI, resultOf } from "../support/command";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const TEST = "stress/test_serving.py::test_load";

/** The plugin's own tests run the examples that need pytest. */
function examplesIn(page: string) {
  const blocks = fs.readFileSync(path.join(ROOT, page), "utf8").match(/(?<=^```sh\n)[\s\S]*?(?=^```)/gm) ?? [];
  return blocks.filter((block) => /\bcurl\b|\bstressboard (?:push|compare|token|reparse)\b/.test(block));
}

/** Runs a page's examples in order, as written, in a folder such as a CI job has. */
function follow(page: string, model: string) {
  const cwd = folderWith({
    "results/run.json": JSON.stringify(resultOf(model, 1000, { test: TEST })),
    "results/server.log": "INFO:     Application startup complete.\n",
    "release-tests.txt": `${TEST}\n`,
  });
  fs.symlinkSync(path.join(ROOT, "bin/stressboard.mjs"), path.join(cwd, "stressboard"));
  const env = {
    ...process.env,
    ...OUTSIDE_CI,
    PATH: `${cwd}:${process.env.PATH}`,
    no_proxy: "127.0.0.1",
    STRESSBOARD_URL: own.board.url,
    STRESSBOARD_TOKEN: ADMIN_TOKEN,
    RECORDINGS: path.join(ROOT, "lib/services/explanation/fixtures"),
  };
  let printed = "";
  for (const example of examplesIn(page)) {
    const { status, stdout, stderr } = spawnSync("bash", ["-euo", "pipefail", "-c", example], { cwd, env });
    expect(status, `${example}\n${stdout}${stderr}`).toBe(0);
    printed += stdout;
  }
  return { printed, read: (name: string) => fs.readFileSync(path.join(cwd, name), "utf8") };
}

test("the examples of docs/ci.md make a gated pipeline", async () => {
  const { read } = follow("docs/ci.md", "from-docs");
  const { items } = await own.api.get("/runs?model=from-docs");
  expect(items.map(({ build }) => build).sort()).toEqual(["1.2.0", "1.3.0rc2", "4f2a9c1"]);
  expect(read("report.md")).toContain("Pass: build 1.3.0rc2 against baseline 1.2.0");
  expect(read("report.xml")).toContain('tests="2" failures="0" errors="0"');
});

test("the README's examples post a run", async () => {
  follow("README.md", "from-readme");
  const { items } = await own.api.get("/runs?model=from-readme");
  expect(items[0]).toMatchObject({ hardware: "GB300", gpus: 4, verdict: "pass" });
});

test("the tutorial goes from a folder to a sign-off, and prints what it says", async () => {
  const { printed } = follow("docs/tutorial.md", "unused");
  expect(printed).toContain("The prefix cache served 0% of prompt tokens, against 89%");
  expect(printed).toContain("Exit status 1");
  expect(await own.api.get("/compare?base=baseline:1.1&head=build:1.1rc2")).toMatchObject({ verdict: "pass" });
});

test("every link in the docs leads to a file, and to a heading that it has @embedded", () => {
  const textOf = (file: string) => fs.readFileSync(file, "utf8").replace(/^```[\s\S]*?^```/gm, "");
  const anchorOf = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w -]/g, "")
      .replaceAll(" ", "-");
  const docs = fs.readdirSync(path.join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
  const pages = ["README.md", "CONTRIBUTING.md", ...docs.map((name) => `docs/${name}`)].map((each) =>
    path.join(ROOT, each),
  );
  const broken = pages.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? path.resolve(page, "..", file) : page;
      const leads =
        fs.existsSync(target) &&
        (!anchor ||
          textOf(target)
            .match(/^#+ .+/gm)
            .map(anchorOf)
            .includes(anchor));
      return leads ? [] : `${path.basename(page)}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
