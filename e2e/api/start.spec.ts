import path from "node:path";
import { apiOf } from "../support/api";
import { launch, startBoard } from "../support/board";
import { closedPort, folderWith, resultOf, startReceiver, stressboard } from "../support/command";
import { expect, test } from "../support/test";

const NO_TOKEN = { STRESSBOARD_TOKEN: "" };
const post = async (url: string, model: string, token?: string) =>
  (await apiOf(url, token).runs({ "run.json": JSON.stringify(resultOf(model)) }))[0];

async function expectRefusal(args: string[], env: Record<string, string>, sentence: RegExp) {
  const { exited, output } = launch(["serve", ...args], env);
  expect(await exited).toBe(3);
  expect(output().trim().split("\n")).toEqual([expect.stringMatching(sentence)]);
}

test("the first start prints an admin token once, and data outlives a restart @long", async () => {
  const data = path.join(folderWith(), "not/yet/there");
  const first = await startBoard({ data, env: NO_TOKEN });
  const [, token] = /^Admin token.*: (\S+)$/m.exec(first.output());
  const run = await post(first.url, "kept", token);
  await first.stop();
  expect(await first.exited).toBe(0);

  const second = await startBoard({ data, env: NO_TOKEN });
  try {
    expect(second.output()).not.toContain("Admin token");
    const api = apiOf(second.url, token);
    expect((await api.get(`/runs/${run.id}`)).metrics).toEqual(run.metrics);
    expect((await api.send("GET", `/artifacts/${run.artifacts[0].sha256}`)).body).toBe(
      JSON.stringify(resultOf("kept")),
    );
    expect((await stressboard(second.url, ["token", "list"], { STRESSBOARD_TOKEN: token })).status).toBe(0);
  } finally {
    await second.stop();
  }
});

test("a taken port is one sentence", async () => {
  const { port } = await startReceiver();
  await expectRefusal(["--data", folderWith()], { PORT: String(port) }, new RegExp(`^Port ${port} is already in use`));
});

test("a data folder in use is one sentence, and its server carries on", async ({ board, api }) => {
  await expectRefusal(
    ["--port", "0", "--data", board.folder],
    {},
    /^The data folder .* is in use by another Stressboard/,
  );
  expect(await api.get("/health")).toEqual({ status: "ok" });
});

test("an unreachable database is one sentence, without its password", async () => {
  const port = await closedPort();
  await expectRefusal(
    ["--port", "0", "--data", folderWith()],
    { DATABASE_URL: `postgresql://board:hunter2@127.0.0.1:${port}/board` },
    new RegExp(`^(?!.*hunter2)Cannot use the PostgreSQL database at 127.0.0.1:${port}`),
  );
});
